/* Host copies between a user's array and a packed pinned buffer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Rows of `width` bytes that start `stride` bytes apart. */
struct rows {
  char *first;
  size_t width, stride;
};

/* Both work on `bytes` bytes that lie `offset` bytes into the rows, counted as if packed. */
void staging_gather(char *packed, struct rows rows, size_t offset, size_t bytes);

/* `bypass_cache` suits arrays too large for the cache: it saves reading their old contents. */
void staging_scatter(const char *packed, struct rows rows, size_t offset, size_t bytes,
                     bool bypass_cache);
