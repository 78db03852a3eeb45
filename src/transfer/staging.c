#include "transfer/staging.h"

#include "base/basics.h"

#include <stdatomic.h>
#include <string.h>

enum { LINE = 64 };
typedef char cache_line __attribute__((vector_size(LINE)));

#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static void
copy_past_cache(char *to, const char *from, size_t bytes) {
  size_t done = min_size(-(uintptr_t)to % LINE, bytes);
  memcpy(to, from, done);
  for (; bytes - done >= LINE; done += LINE) {
    cache_line line;
    memcpy(&line, from + done, LINE);
    __builtin_nontemporal_store(line, (cache_line *)(to + done));
  }
  memcpy(to + done, from + done, bytes - done);
}

/* Finds packed byte `offset`, and cuts `*bytes` down to what follows it without a gap. */
static char *locate(struct rows rows, size_t offset, size_t *bytes) {
  if (rows.stride == rows.width)
    return rows.first + offset;
  size_t column = offset % rows.width;
  *bytes = min_size(*bytes, rows.width - column);
  return rows.first + offset / rows.width * rows.stride + column;
}

#ifdef TUNE
int gather_mode;
#endif
void staging_gather(char *packed, struct rows rows, size_t offset, size_t bytes) {
  for (size_t done = 0, run; done < bytes; done += run) {
    run = bytes - done;
    const char *host = locate(rows, offset + done, &run);
#ifdef TUNE
    if (gather_mode == 1) { copy_past_cache(packed + done, host, run); atomic_thread_fence(memory_order_seq_cst); continue; }
#endif
    memcpy(packed + done, host, run);
  }
}

void staging_scatter(const char *packed, struct rows rows, size_t offset, size_t bytes,
                     bool bypass_cache) {
  for (size_t done = 0, run; done < bytes; done += run) {
    run = bytes - done;
    char *host = locate(rows, offset + done, &run);
    if (bypass_cache)
      copy_past_cache(host, packed + done, run);
    else
      memcpy(host, packed + done, run);
  }
  /* Non-temporal stores are ordered by nothing weaker. */
  if (bypass_cache)
    atomic_thread_fence(memory_order_seq_cst);
}
