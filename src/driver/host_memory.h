#pragma once

#include <stddef.h>

/* The memory that this process can still take, within its control group's limit. Linux grants far
 * more than that, and then kills the process that uses it. */
size_t host_memory_available(void);
