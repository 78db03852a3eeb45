/* A kernel's accesses that the hooks could not settle themselves. */
#pragma once

#include "base/span.h"

/* `access` is the return address in the user's code. */
void device_access(struct span span, bool writes, const void *access);
