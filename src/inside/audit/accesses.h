#pragma once

#include "base/span.h"

/* A kernel's access of any size. `access` is the return address in the user's code. */
void device_access(struct span span, bool writes, const void *access);

/* A pointer that no kernel may be given, and a flag that is set when a hook passes it on. */
extern const char canary_bait[];
extern _Thread_local bool canary_sang;
