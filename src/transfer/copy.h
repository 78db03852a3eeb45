/* A staged copy: pageable memory crosses the link to a device in chunks, through a few slots of
 * pinned memory, while several threads fill or empty the other slots. */
#pragma once

#include "transfer/pipeline.h"
#include "transfer/staging.h"

/* How chunks pass through slots, in a copy or a stream. */
struct staging_plan {
  size_t chunk, slots; /* A copy's chunk is in bytes, and a stream's in elements. */
  size_t piece_bytes;  /* What one thread copies on the host at a time. */
  size_t threads, link_threads;
  struct cache_use cache[2]; /* By enum staging_way. */
};

/* How bytes get between a slot and the device. Each function returns 0 or a positive error code. */
struct link_operations {
  /* Copies between `pinned` and the device memory that lies `offset` bytes into the whole copy. */
  int (*transfer)(void *context, size_t slot, char *pinned, size_t offset, size_t bytes);
  /* NULL if `transfer` waits for the data. Otherwise it returns TASK_NOT_READY while the slot's
   * last transfer is under way, and both functions are called on the caller's thread alone. */
  int (*poll)(void *context, size_t slot);
};

struct staged_copy {
  bool upload;
  struct rows host;
  size_t bytes;
  struct staging_plan plan;
  char *slots[MAX_SLOTS];
  team_function *team;
  const struct link_operations *link;
  void *context;
};

/* Returns when the host's side is done: an upload's last transfers may still be under way. */
int staged_copy_run(const struct staged_copy *copy);
