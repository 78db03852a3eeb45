#include "inside/audit/shadow.h"

#include "base/basics.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

bool shadow_ready;

/* A queue is a list through a table with a link for every page. It takes no lock, because signal
 * handlers add to it. */
static _Atomic uintptr_t first_queued[2];

static uintptr_t *link_of(uintptr_t page) {
  return (uintptr_t *)QUEUE_BEGIN + page % FOLDED_BYTES / PAGE_BYTES;
}

static bool reserve(uintptr_t begin, uintptr_t end) {
  void *memory = mmap((void *)begin, end - begin, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
  if (memory != (void *)begin)
    return false;
  madvise(memory, end - begin, MADV_DONTDUMP);
  madvise(memory, end - begin, MADV_NOHUGEPAGE);
  return true;
}

bool shadow_reserve(void) {
  shadow_ready =
      reserve(CARDS_BEGIN, ARENA_BEGIN + ARENA_BYTES) && reserve(HOLDERS_BEGIN, TABLES_END);
  return shadow_ready;
}

static void advise(struct span memory, size_t unit, int advice) {
  uintptr_t begin = round_up(memory.begin, unit), end = memory.end / unit * unit;
  if (begin < end)
    madvise((void *)begin, end - begin, advice);
}

void prefer_huge_pages(struct span memory) {
  advise(memory, 2 * MIB, MADV_HUGEPAGE);
}

void discard_pages(struct span memory) {
  advise(memory, PAGE_BYTES, MADV_DONTNEED);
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

void shadow_mark_pages(struct span span, uint8_t card) {
  bool any_new = false;
  for (uintptr_t page = page_around(span.begin).begin; page < span.end; page += PAGE_BYTES)
    if (!(*card_of(page) & card)) {
      __atomic_fetch_or(card_of(page), card, __ATOMIC_RELAXED);
      any_new = true;
    }
  if (any_new)
    prefer_huge_pages(span_of(shadow_of(span.begin), span_size(span)));
}

bool shadow_any_page_marked(struct span span) {
  for (uintptr_t page = page_around(span.begin).begin; page < span.end; page += PAGE_BYTES)
    if (*card_of(page))
      return true;
  return false;
}

void shadow_queue_page(enum page_queue queue, uintptr_t address) {
  if (*card_of(address) & CARD_QUEUED ||
      __atomic_fetch_or(card_of(address), CARD_QUEUED, __ATOMIC_ACQ_REL) & CARD_QUEUED)
    return;
  uintptr_t *link = link_of(address);
  *link = first_queued[queue];
  while (!atomic_compare_exchange_weak(&first_queued[queue], link, page_around(address).begin)) {
  }
}

void shadow_drain_queue(enum page_queue queue, void (*visit)(struct span page)) {
  uintptr_t page = first_queued[queue] ? atomic_exchange(&first_queued[queue], 0) : 0;
  for (uintptr_t next; page; page = next) {
    next = *link_of(page);
    __atomic_fetch_and(card_of(page), (uint8_t)~CARD_QUEUED, __ATOMIC_ACQ_REL);
    /* An access is queued by its first byte, and may end on the next page. */
    visit((struct span){page, page + PAGE_BYTES + LINE_BYTES});
  }
}
