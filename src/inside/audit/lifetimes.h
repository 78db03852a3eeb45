/* The end of a host object's life: it is freed, moved, or goes out of scope. Needs the lock. */
#pragma once

#include "base/span.h"

/* `caller` is the return address in the code that ends it. */
void lifetime_ends(struct span host, const void *caller);

/* Its stale bytes stay stale at the new place. Call lifetime_ends() afterwards. */
void lifetime_moves(struct span host, uintptr_t destination);

/* What main() leaves mapped when it returns is a leak, and no more. So a fault of its variables
 * counts only if another directive follows, which calls this. */
void lifetimes_program_goes_on(void);
