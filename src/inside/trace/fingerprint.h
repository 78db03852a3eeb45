/* Hashes of a host range's contents, block by block. Blocks lie on multiples of their size in the
 * host's address space, so that copies of overlapping ranges can be compared. */
#pragma once

#include "base/span.h"

struct fingerprint {
  struct span span;
  unsigned shift;
  uint64_t *hashes;
};

/* A fingerprint of `span` that has no hashes yet. */
struct fingerprint fingerprint_of(struct span span);

static inline size_t block_index(const struct fingerprint *print, uintptr_t address) {
  return (address >> print->shift) - (print->span.begin >> print->shift);
}

static inline size_t block_count(const struct fingerprint *print) {
  return block_index(print, print->span.end - 1) + 1;
}

/* The first and the last block may be short. */
static inline struct span block_span(const struct fingerprint *print, size_t index) {
  uintptr_t begin = ((print->span.begin >> print->shift) + index) << print->shift;
  return span_overlap(print->span, (struct span){begin, begin + ((uintptr_t)1 << print->shift)});
}

/* Hashes have their two low bits clear, for their users' own marks. */
enum { HASH_MARKS = 3 };
uint64_t hash_bytes(const char *bytes, size_t size);

/* Hashes blocks `first` to `end`. `contents` is where the span's first byte can be read. */
void fingerprint_fill(const struct fingerprint *print, const char *contents, size_t first,
                      size_t end);
