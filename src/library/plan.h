/* Chooses the method, chunk size and threads of a copy or a stream. All tuning lives here. */
#pragma once

#include <mapwise/stream.h>
#include <stdbool.h>

enum method {
  IN_PLACE,   /* Kernels read and write the pinned slots: one wait a chunk. */
  OVERLAPPED, /* Chunks are copied to slots in device memory. */
  IN_TURN,    /* One large chunk at a time, each array a fast copy of its own. */
};

struct plan {
  enum method method;
  size_t chunk, slots, piece_bytes;
  size_t threads, link_threads, kernel_threads;
  size_t pinned_bytes, device_bytes;
  int most_teams;
  bool bypass_cache[2]; /* By enum staging_way. */
};

/* What a stream's plan depends on. Sizes are of one element, over all arrays. */
struct demand {
  size_t elements, arrays;
  size_t element_size, moved_size, pageable_size;
  mapwise_stream_options options;
};

enum host_memory { HOST_PINNED, HOST_PAGEABLE, HOST_SCATTERED };

/* `threads` and `budget` are limits, 0 for none. A plan without pinned bytes is one plain copy. */
struct plan plan_copy(size_t bytes, enum host_memory memory, int threads, size_t budget);

/* For IN_TURN, `pinned_bytes` is the budget of each copy. */
mapwise_status plan_stream(const struct demand *demand, struct plan *plan);

/* After the device had no room for `plan`: lowers the demand's budget, if that can help. */
bool plan_for_less_memory(struct demand *demand, const struct plan *plan);
