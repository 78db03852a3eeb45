/* Pinned (page-locked) host memory, which copies and streams use without staging. */
#ifndef MAPWISE_PINNED_H
#define MAPWISE_PINNED_H

#include <mapwise/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `*memory` to the new block, or to NULL on failure and for zero bytes. */
mapwise_status mapwise_pinned_alloc(void **memory, size_t bytes, int device);

/* Frees a block from mapwise_pinned_alloc(). NULL is allowed. */
mapwise_status mapwise_pinned_free(void *memory);

/* Frees the pinned and device buffers that copies and streams keep for their next call. */
void mapwise_release_buffers(void);

#ifdef __cplusplus
}
#endif

#endif
