#include "inside/trace/fingerprint.h"

#include "base/basics.h"

#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

/* About 32 blocks a copy, each of 128 bytes to a page. */
enum { BLOCKS_SHIFT = 5, SMALLEST_SHIFT = 7, LARGEST_SHIFT = 12 };

struct fingerprint fingerprint_of(struct span span) {
  size_t shift = log2_up(span_size(span) >> BLOCKS_SHIFT);
  return (struct fingerprint){span, (unsigned)clamp_size(shift, SMALLEST_SHIFT, LARGEST_SHIFT)};
}

uint64_t hash_bytes(const char *bytes, size_t size) {
  return XXH3_64bits(bytes, size) & ~(uint64_t)HASH_MARKS;
}

void fingerprint_fill(const struct fingerprint *print, const char *contents, size_t first,
                      size_t end) {
  for (size_t i = first; i < end; i++) {
    struct span block = block_span(print, i);
    /* The processor's own prefetcher starts anew at each page. */
    for (size_t ahead = 0; ahead < 512 && print->shift == LARGEST_SHIFT; ahead += 64)
      __builtin_prefetch(
          (const void *)((uintptr_t)contents + (block.end - print->span.begin) + ahead));
    print->hashes[i] = hash_bytes(contents + (block.begin - print->span.begin), span_size(block));
  }
}
