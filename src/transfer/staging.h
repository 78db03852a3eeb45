/* Host copies between a user's array and a packed pinned buffer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Rows of `width` bytes that start `stride` bytes apart. */
struct rows {
  char *first;
  size_t width, stride;
};

enum staging_way { GATHER, SCATTER };

/* How a copy treats the processor's caches. It changes only the speed. */
struct cache_use {
  /* Saves reading the destination's old contents, and leaves the new in memory. */
  bool bypass;
  /* Afterwards moves the packed bytes out of the core's own cache. That costs the core time, but a
   * device reaches them there at only half the link's speed. */
  bool demote;
};

/* Copies the `bytes` bytes that lie `offset` bytes into the rows, counted as if packed. */
void staging_copy(enum staging_way way, char *packed, struct rows rows, size_t offset, size_t bytes,
                  struct cache_use cache);

/* The same for number `piece` of `pieces` equal parts, which different threads may copy. */
void staging_copy_piece(enum staging_way way, char *packed, struct rows rows, size_t offset,
                        size_t bytes, struct cache_use cache, size_t piece, size_t pieces);
