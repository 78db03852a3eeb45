/* The tracer's own memory. Without it there is no way to go on counting, so these abort. */
#pragma once

#include <stddef.h>

/* From the C library, for free(). */
void *allocate_zeroed(size_t size);
void *reallocate(void *memory, size_t size);

/* Zeroed memory that is never freed. A signal handler may ask for it. Needs the lock. */
void *allocate_forever(size_t size);

/* Zeroed address space that costs memory only where it is touched. */
void *allocate_pages(size_t size);
