/* Runs a target loop over arrays chunk by chunk, while other chunks are on their way. */
#ifndef MAPWISE_STREAM_H
#define MAPWISE_STREAM_H

#include <mapwise/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MAPWISE_MAX_ARRAYS = 32 };

/* The map types, with their meaning in OpenMP. */
typedef enum mapwise_direction {
  MAPWISE_ALLOC = 0,
  MAPWISE_TO = 1,
  MAPWISE_FROM = 2,
  MAPWISE_TOFROM = 3
} mapwise_direction;

/* Arrays that come back must not overlap any other array of the stream. */
typedef struct mapwise_array {
  const void *host;    /* The first element. MAPWISE_FROM writes to it; MAPWISE_ALLOC ignores it. */
  size_t element_size; /* In bytes. A matrix row can be one element. */
  mapwise_direction direction;
  size_t stride; /* Bytes from one host element to the next; 0 if they touch. Chunks are packed. */
} mapwise_array;

typedef struct mapwise_chunk {
  size_t first, count; /* The elements of this chunk. */
  /* If not 0, the kernel works on host memory, and is fastest with this `num_teams` or less: a few
   * teams that loop read and write at the same time, and so fill the link both ways. */
  int most_teams;
  /* Element `first` of each array, for use inside target regions only. The memory is present on
   * the default device, so map clauses on these pointers copy nothing. */
  void *data[MAPWISE_MAX_ARRAYS];
} mapwise_chunk;

/* Called once a chunk, on several threads at a time and in no set order. The chunk moves on when
 * the function and all tasks that it created, such as `nowait` kernels, have finished. A result
 * other than 0 ends the stream with MAPWISE_STOPPED. */
typedef int mapwise_chunk_function(const mapwise_chunk *chunk, void *context);

/* Leave a field 0 to have it chosen automatically. */
typedef struct mapwise_stream_options {
  size_t memory_budget;  /* The most pinned and device memory to use, together, in bytes. */
  size_t chunk_elements; /* Set it to the element count for a loop that cannot be cut up. */
  size_t passes;         /* How often the function goes over its chunk; 0 means once. */
  int threads;           /* The most host threads to use. */
} mapwise_stream_options;

/* Streams `element_count` elements of each array through `function`. `options` may be NULL.
 * If memory runs out, no array has changed. After any other failure some chunks may be done. */
mapwise_status mapwise_stream(const mapwise_array *arrays, size_t array_count, size_t element_count,
                              mapwise_chunk_function *function, void *context, int device,
                              const mapwise_stream_options *options);

#ifdef __cplusplus
}
#endif

#endif
