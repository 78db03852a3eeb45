#include "inside/audit/shadow.h"

#include "base/basics.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

#define FOR_EACH_CPU __attribute__((target_clones("avx2", "default")))

typedef uint8_t states __attribute__((vector_size(32), aligned(1), may_alias));

bool shadow_ready;

/* The queue is a list through a table with a link for every page. It takes no lock, because signal
 * handlers add to it. */
#define QUEUE_BYTES (FOLDED_BYTES / PAGE_BYTES * sizeof(uintptr_t))
static uintptr_t *const queue = (uintptr_t *)(ARENA_BEGIN - QUEUE_BYTES);
static _Atomic uintptr_t first_queued;

static bool reserve(uintptr_t begin, size_t bytes) {
  void *memory = mmap((void *)begin, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (memory != (void *)begin)
    return false;
  madvise(memory, bytes, MADV_DONTDUMP);
  madvise(memory, bytes, MADV_NOHUGEPAGE);
  return true;
}

bool shadow_reserve(void) {
  /* The extra GiBs take ranges that run over the end of the fold. */
  shadow_ready = reserve(CARDS_BEGIN, FOLDED_BYTES + 512 * GIB) &&
                 reserve((uintptr_t)queue, QUEUE_BYTES) && reserve(ARENA_BEGIN, ARENA_BYTES);
  return shadow_ready;
}

void prefer_huge_pages(struct span memory) {
  uintptr_t begin = round_up(memory.begin, 2 * MIB), end = memory.end / (2 * MIB) * (2 * MIB);
  if (begin < end)
    madvise((void *)begin, end - begin, MADV_HUGEPAGE);
}

FOR_EACH_CPU static size_t run_length(const uint8_t *shadow, size_t size, uint8_t mask) {
  uint8_t state = shadow[0] & mask;
  size_t length = 1;
  for (; length < min_size(size, 8); length++)
    if ((shadow[length] & mask) != state)
      return length;
  while (length + sizeof(states) <= size &&
         !__builtin_reduce_or((*(const states *)(shadow + length) & mask) != state))
    length += sizeof(states);
  while (length < size && (shadow[length] & mask) == state)
    length++;
  return length;
}

struct run shadow_run(struct span within, uint8_t mask) {
  if (!span_size(within))
    return (struct run){within};
  const uint8_t *shadow = shadow_of(within.begin);
  return (struct run){{within.begin, within.begin + run_length(shadow, span_size(within), mask)},
                      *shadow & mask};
}

uint8_t shadow_common(struct span span) {
  const uint8_t *shadow = shadow_of(span.begin);
  uint8_t common = 0xff;
  for (size_t i = 0; i < span_size(span); i++)
    common &= shadow[i];
  return common;
}

FOR_EACH_CPU static void change(uint8_t *shadow, size_t size, uint8_t keep, uint8_t set) {
  for (size_t i = 0; i < size; i++)
    shadow[i] = (shadow[i] & keep) | set;
}

void shadow_change(struct span span, uint8_t clear, uint8_t set) {
  change(shadow_of(span.begin), span_size(span), (uint8_t)~clear, set);
}

void shadow_set(struct span span, uint8_t state) {
  memset(shadow_of(span.begin), state, span_size(span));
}

void shadow_mark_pages(struct span span) {
  prefer_huge_pages(span_of(shadow_of(span.begin), span_size(span)));
  for (uintptr_t page = page_around(span.begin).begin; page < span.end; page += PAGE_BYTES)
    if (!(*card_of(page) & CARD_MARKED))
      __atomic_fetch_or(card_of(page), CARD_MARKED, __ATOMIC_RELAXED);
}

bool shadow_any_page_marked(struct span span) {
  for (uintptr_t page = page_around(span.begin).begin; page < span.end; page += PAGE_BYTES)
    if (*card_of(page))
      return true;
  return false;
}

EXPORT void mapwise_audit_queue(uintptr_t address) {
  if (__atomic_fetch_or(card_of(address), CARD_QUEUED, __ATOMIC_ACQ_REL) & CARD_QUEUED)
    return;
  uintptr_t *link = &queue[address % FOLDED_BYTES / PAGE_BYTES];
  *link = first_queued;
  while (!atomic_compare_exchange_weak(&first_queued, link, page_around(address).begin)) {
  }
}

void shadow_drain_queue(void (*visit)(struct span page)) {
  for (uintptr_t page = atomic_exchange(&first_queued, 0), next; page; page = next) {
    next = queue[page % FOLDED_BYTES / PAGE_BYTES];
    __atomic_fetch_and(card_of(page), (uint8_t)~CARD_QUEUED, __ATOMIC_ACQ_REL);
    /* A write is queued by its first byte, and may end on the next page. */
    visit((struct span){page, page + PAGE_BYTES + 16});
  }
}
