#include "transfer/staging.h"

#include "base/basics.h"

#include <stdatomic.h>
#include <string.h>

enum { LINE = 64, PAGE = 4096 };
typedef char cache_line __attribute__((vector_size(LINE)));

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void
copy_past_cache(char *to, const char *from, size_t bytes) {
  size_t done = min_size(-(uintptr_t)to % LINE, bytes);
  memcpy(to, from, done);
  for (; bytes - done >= LINE; done += LINE) {
    /* The processor's own prefetcher stops at the end of a page. */
    __builtin_prefetch((const char *)((uintptr_t)from + done + PAGE), 0, 2);
    cache_line line;
    memcpy(&line, from + done, LINE);
    __builtin_nontemporal_store(line, (cache_line *)(to + done));
  }
  memcpy(to + done, from + done, bytes - done);
}

static void demote(const char *memory, size_t bytes) {
#ifdef __x86_64__
  /* A processor that lacks the instruction ignores it. */
  for (size_t done = 0; done < bytes; done += LINE)
    __asm__ volatile("cldemote %0" : : "m"(memory[done]));
#endif
}

/* Finds packed byte `offset`, and cuts `*bytes` down to what follows it without a gap. */
static char *locate(struct rows rows, size_t offset, size_t *bytes) {
  if (rows.stride == rows.width)
    return rows.first + offset;
  size_t column = offset % rows.width;
  *bytes = min_size(*bytes, rows.width - column);
  return rows.first + offset / rows.width * rows.stride + column;
}

void staging_copy(enum staging_way way, char *packed, struct rows rows, size_t offset, size_t bytes,
                  struct cache_use cache) {
  for (size_t done = 0, run; done < bytes; done += run) {
    run = bytes - done;
    char *host = locate(rows, offset + done, &run);
    char *to = way == GATHER ? packed + done : host;
    const char *from = way == GATHER ? host : packed + done;
    if (cache.bypass)
      copy_past_cache(to, from, run);
    else
      memcpy(to, from, run);
  }
  /* Non-temporal stores are ordered by nothing weaker. */
  if (cache.bypass)
    atomic_thread_fence(memory_order_seq_cst);
  if (cache.demote)
    demote(packed, bytes);
}

void staging_copy_piece(enum staging_way way, char *packed, struct rows rows, size_t offset,
                        size_t bytes, struct cache_use cache, size_t piece, size_t pieces) {
  size_t piece_bytes = round_up(divide_up(bytes, pieces), LINE);
  size_t start = min_size(piece * piece_bytes, bytes);
  staging_copy(way, packed + start, rows, offset + start, min_size(piece_bytes, bytes - start),
               cache);
}
