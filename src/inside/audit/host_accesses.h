/* The host's accesses that the hooks could not settle themselves. */
#pragma once

#include "base/span.h"

/* `caller` is the return address in the user's code, or NULL. `library` is the function without
 * hooks that makes the access, or NULL. Needs the lock. */
void host_access(struct span span, bool writes, const void *caller, const char *library);

/* Without the lock. */
void host_frees_device_memory(uintptr_t address, const void *caller);
