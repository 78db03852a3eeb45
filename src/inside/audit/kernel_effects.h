/* What follows from a kernel's reads and writes: for the other copies, for the floor, and for the
 * history. Needs the lock. */
#pragma once

#include "inside/audit/buffers.h"

/* Once kernels.h knows the kernel. */
void kernel_effects_begin(void);
void kernel_effects_end(void);
