/* Chooses the method, chunk size and threads of a copy or a stream. All tuning lives here. */
#pragma once

#include "transfer/copy.h"

#include <mapwise/stream.h>

enum stream_method {
  IN_PLACE,   /* Kernels read and write the pinned slots: one wait a chunk. */
  OVERLAPPED, /* Chunks are copied to slots in device memory. */
  IN_TURN,    /* One large chunk at a time, each array a fast copy of its own. */
};

struct stream_plan {
  enum stream_method method;
  struct staging_plan staging;
  size_t kernel_threads, pinned_bytes, device_bytes;
  int most_teams;
};

/* Without pinned bytes, it is one plain copy. */
struct copy_plan {
  struct staging_plan staging;
  size_t pinned_bytes;
};

/* What a stream's plan depends on. Sizes are of one element, over all arrays. */
struct stream_shape {
  size_t elements, arrays;
  size_t element_size, moved_size, pageable_size;
  mapwise_stream_options options;
};

enum host_memory { HOST_PINNED, HOST_PAGEABLE, HOST_SCATTERED };

/* `threads` and `budget` are limits, 0 for none. */
struct copy_plan plan_copy(size_t bytes, enum host_memory memory, int threads, size_t budget);

/* For IN_TURN, `pinned_bytes` is the budget of each copy. */
mapwise_status plan_stream(const struct stream_shape *shape, struct stream_plan *plan);

/* After the device had no room for `plan`: lowers the budget, if that can help. */
bool plan_for_less_memory(struct stream_shape *shape, const struct stream_plan *plan);
