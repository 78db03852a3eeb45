#pragma once

#include <stddef.h>

/* Prepares memory that is about to be overwritten.
 *
 * Memory that has only ever been read, as by the upload of a `tofrom` map, is backed by the
 * kernel's one page of zeros. The first write to each such page interrupts every core that the
 * process runs on, which makes several threads slower than one. This unmaps those pages in one go.
 * They read as zeros all the same. */
void unmap_zero_pages(char *memory, size_t bytes);
