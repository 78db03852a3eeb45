/* The allocators, watched. The host offload device takes its buffers from malloc(), which lets the
 * audit put them into its arena. */
#pragma once

#include "inside/audit/objects.h"

#include <stddef.h>

/* From now on, blocks are known, and what the OpenMP runtime allocates is open to kernels. */
void heap_start_watching(void);

/* What the audit does after an allocation, which it returns, and before a release. `caller` is the
 * return address of the call. */
void *heap_allocated(void *memory, size_t bytes, const void *caller);
/* Returns the size of the block, or 0 if it is not known. */
size_t heap_releasing(void *memory, const void *caller);

/* The two halves of a reallocation that moves its block. `begin` is 0 if the block is not known. */
struct heap_block heap_block_taken(void *memory);
void heap_block_moved(struct heap_block block, void *moved, size_t bytes, const void *caller);
