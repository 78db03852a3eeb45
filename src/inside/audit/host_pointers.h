/* What a kernel touches outside all device buffers. That is fine on the device's own stacks, code
 * and heap, and a fault anywhere else. Needs the lock. */
#pragma once

#include "base/span.h"

void kernel_touches_other_memory(struct span span, bool writes, const void *access);
