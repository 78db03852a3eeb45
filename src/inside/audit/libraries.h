/* What code without hooks does to the arrays. The compiler pass shows each call into it, with its
 * pointers, so its reads are inferred from those. Its writes are found by comparing contents. */
#pragma once

#include "inside/audit/buffers.h"

/* Finds the writes to the arrays that calls were given since the last directive. Needs the lock. */
void libraries_catch_up(void);

/* The same for a buffer that a directive is about to use, because a library may have kept a pointer
 * to either side. Needs the lock. */
void libraries_check_buffer(struct device_buffer *buffer);
