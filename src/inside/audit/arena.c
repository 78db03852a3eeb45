#include "inside/audit/arena.h"

#include "base/basics.h"
#include "inside/audit/shadow.h"
#include "inside/core/memory.h"

#include <sys/mman.h>

/* A wide slot costs pages of its own, so only the first few hundred blocks get one. */
enum { WIDE_SLOTS = 512, WIDE_SHIFT = 26, NARROW_SHIFT = 9, ALIGNMENT = 64 };
static const size_t longest_lead = 4 * GIB;
static const size_t most_idle_bytes = 32 * MIB;

static struct span_set slots;
static struct slot *free_slots[64];
static uintptr_t next_slot = ARENA_BEGIN + 64 * GIB;
static size_t in_use, idle_bytes;

static void discard_pages(struct span span) {
  uintptr_t begin = round_up(span.begin, PAGE_BYTES), end = span.end / PAGE_BYTES * PAGE_BYTES;
  if (begin < end)
    madvise((void *)begin, end - begin, MADV_DONTNEED);
}

/* Freed blocks keep their pages for the next block of their size, until others need memory. */
static void discard_idle_pages(void) {
  for (size_t shift = WIDE_SHIFT; shift < COUNT_OF(free_slots); shift++)
    for (struct slot *slot = free_slots[shift]; slot; slot = slot->next_free) {
      discard_pages(slot->span);
      discard_pages(span_of(shadow_of(slot->span.begin), span_size(slot->span)));
      slot->block.end = slot->block.begin;
    }
  idle_bytes = 0;
}

static struct slot *new_slot(size_t size) {
  uintptr_t begin = round_up(next_slot, min_size(size, 2 * MIB));
  if (size > ARENA_BEGIN + ARENA_BYTES - begin)
    return NULL;
  next_slot = begin + size;
  struct slot *slot = allocate_zeroed(sizeof *slot);
  slot->span = (struct span){begin, begin + size};
  span_set_add(&slots, &slot->span);
  return slot;
}

/* A free slot whose pages fit the block best, among the first few. */
static struct slot *reuse_slot(unsigned shift, size_t bytes) {
  struct slot **best = &free_slots[shift];
  size_t looked_at = 0;
  for (struct slot **link = best; *link && looked_at++ < 16; link = &(*link)->next_free)
    if (span_size((*link)->block) == bytes) {
      best = link;
      break;
    }
  struct slot *slot = *best;
  if (slot && span_size(slot->block) != bytes && idle_bytes > most_idle_bytes)
    discard_idle_pages();
  if (slot) {
    *best = slot->next_free;
    idle_bytes -= min_size(idle_bytes, span_size(slot->block));
  }
  return slot;
}

struct slot *arena_allocate(size_t bytes, size_t lead) {
  if (bytes > ARENA_BYTES)
    return NULL;
  bool wide = in_use < WIDE_SLOTS;
  size_t room = 4 * bytes + (wide ? 4 * min_size(lead, longest_lead) : 0);
  unsigned shift = (unsigned)max_size(log2_up(room), wide ? WIDE_SHIFT : NARROW_SHIFT);
  struct slot *slot = reuse_slot(shift, bytes);
  if (!slot && idle_bytes > most_idle_bytes)
    discard_idle_pages();
  if (!slot && !(slot = new_slot((size_t)1 << shift)))
    return NULL;

  /* Wide slots stagger their blocks, or all arrays would fall into the same cache sets. */
  size_t size = span_size(slot->span),
         stagger = wide ? (slot->span.begin >> WIDE_SHIFT) % 32 * 17 * ALIGNMENT : 0;
  slot->block = span_of((void *)(slot->span.begin + size / 8 * 3 + stagger), bytes);
  slot->in_use = true;
  in_use++;
  prefer_huge_pages(slot->block);
  return slot;
}

void arena_free(struct slot *slot) {
  unsigned shift = log2_up(span_size(slot->span));
  slot->in_use = false;
  slot->next_free = free_slots[shift];
  free_slots[shift] = slot;
  in_use--;
  idle_bytes += span_size(slot->block);
}

struct slot *arena_slot_at(uintptr_t address) {
  return span_set_find(&slots, span_at(address));
}
