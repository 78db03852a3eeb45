#include "inside/audit/arena.h"

#include "base/basics.h"
#include "inside/audit/shadow.h"
#include "inside/core/memory.h"

/* A wide slot costs pages of its own, so only the first few hundred blocks get one. */
enum { WIDE_SLOTS = 512, WIDE_SHIFT = 26, NARROW_SHIFT = 8, CHUNK_SHIFT = 21, SHIFTS = 64 };
static const size_t device_bytes = ARENA_BYTES / HOST_DEVICES, longest_lead = 4 * GIB,
                    most_idle_bytes = 32 * MIB, margin = 16 * GIB;

/* The arena is handed out in chunks. A chunk has slots of one size, or is part of one slot. */
static struct arena_slot *chunks[ARENA_BYTES >> CHUNK_SHIFT];

static struct device_arena {
  size_t used;
  struct arena_slot *free_slots[SHIFTS];
  uintptr_t next_in_chunk[CHUNK_SHIFT];
} arenas[HOST_DEVICES];

static struct arena_slot *quarantine[64];
static size_t in_use, idle_bytes, quarantined;

static struct span slot_span(const struct arena_slot *slot) {
  size_t size = (size_t)1 << slot->shift, unit = min_size(size, (size_t)1 << CHUNK_SHIFT);
  uintptr_t begin = slot->block.begin / unit * unit;
  while (slot->shift > CHUNK_SHIFT && arena_slot_at(begin - 1) == slot)
    begin -= unit;
  return (struct span){begin, begin + size};
}

static void discard_contents(struct arena_slot *slot) {
  struct span span = slot_span(slot);
  discard_pages(span);
  discard_pages(span_of(shadow_of(span.begin), span_size(span)));
  discard_pages(
      (struct span){(uintptr_t)arena_line_use(span.begin), (uintptr_t)arena_line_use(span.end)});
  slot->block.end = slot->block.begin;
}

/* Freed blocks keep their pages for the next block of their size, until others need memory. */
static void discard_idle_pages(void) {
  for (size_t device = 0; device < HOST_DEVICES; device++)
    for (size_t shift = WIDE_SHIFT; shift < SHIFTS; shift++)
      for (struct arena_slot *slot = arenas[device].free_slots[shift]; slot; slot = slot->next_free)
        if (span_size(slot->block))
          discard_contents(slot);
  idle_bytes = 0;
}

/* 0 if there is no room. */
static uintptr_t new_chunks(struct device_arena *arena, unsigned shift) {
  size_t size = (size_t)1 << max_size(shift, CHUNK_SHIFT);
  if (size > device_bytes - 2 * margin - arena->used)
    return 0;
  uintptr_t offset = (size_t)(arena - arenas) * device_bytes + margin + arena->used;
  struct arena_slot *slots = allocate_forever((size >> shift) * sizeof *slots);
  slots->shift = (uint8_t)shift;
  for (size_t i = 0; i < size >> CHUNK_SHIFT; i++)
    chunks[(offset >> CHUNK_SHIFT) + i] = slots;
  arena->used += size;
  return ARENA_BEGIN + offset;
}

static struct arena_slot *new_slot(struct device_arena *arena, unsigned shift) {
  uintptr_t begin = shift < CHUNK_SHIFT ? arena->next_in_chunk[shift] : 0;
  if (begin % ((size_t)1 << CHUNK_SHIFT) == 0 && !(begin = new_chunks(arena, shift)))
    return NULL;
  if (shift < CHUNK_SHIFT)
    arena->next_in_chunk[shift] = begin + ((size_t)1 << shift);
  /* Wide slots stagger their blocks, or all arrays would fall into the same cache sets. */
  size_t size = (size_t)1 << shift,
         start = shift < WIDE_SHIFT ? size / 4
                                    : size / 8 * 3 + (begin >> WIDE_SHIFT) % 32 * 17 * LINE_BYTES;
  struct arena_slot *slot = arena_slot_at(begin);
  *slot = (struct arena_slot){{begin + start, begin + start}, .shift = (uint8_t)shift};
  return slot;
}

/* A free slot whose pages fit the block best, among the first few. */
static struct arena_slot *reuse_slot(struct arena_slot **best, size_t bytes) {
  size_t looked_at = 0;
  for (struct arena_slot **link = best; *link && looked_at++ < 16; link = &(*link)->next_free)
    if (span_size((*link)->block) == bytes) {
      best = link;
      break;
    }
  struct arena_slot *slot = *best;
  if ((!slot || span_size(slot->block) != bytes) && idle_bytes > most_idle_bytes)
    discard_idle_pages();
  if (slot) {
    *best = slot->next_free;
    idle_bytes -= min_size(idle_bytes, span_size(slot->block));
  }
  return slot;
}

struct arena_slot *arena_allocate(int device, size_t bytes, size_t lead) {
  if (bytes > device_bytes)
    return NULL;
  struct device_arena *arena = &arenas[device % HOST_DEVICES];
  bool wide = in_use < WIDE_SLOTS || bytes > 4 * MIB;
  unsigned shift =
      (unsigned)(wide ? max_size(log2_up(4 * (bytes + min_size(lead, longest_lead))), WIDE_SHIFT)
                      : max_size(log2_up(2 * bytes), NARROW_SHIFT));
  struct arena_slot *slot = reuse_slot(&arena->free_slots[shift], bytes);
  if (!slot && !(slot = new_slot(arena, shift)))
    return NULL;
  bool grows = span_size(slot->block) < bytes;
  slot->block.end = slot->block.begin + bytes;
  slot->in_use = true;
  in_use++;
  if (grows) {
    prefer_huge_pages(slot->block);
    shadow_mark_pages(slot->block, CARD_DEVICE);
  }
  return slot;
}

void arena_free(struct arena_slot *slot, bool address_is_known) {
  slot->in_use = false;
  in_use--;
  if (address_is_known) {
    if (span_size(slot->block) > most_idle_bytes / COUNT_OF(quarantine))
      discard_contents(slot);
    struct arena_slot **place = &quarantine[quarantined++ % COUNT_OF(quarantine)], *oldest = *place;
    *place = slot;
    if (!(slot = oldest))
      return;
  }
  struct device_arena *arena = &arenas[(slot->block.begin - ARENA_BEGIN) / device_bytes];
  slot->next_free = arena->free_slots[slot->shift];
  arena->free_slots[slot->shift] = slot;
  idle_bytes += span_size(slot->block);
}

struct arena_slot *arena_slot_at(uintptr_t address) {
  struct arena_slot *slots =
      in_arena(address) ? chunks[(address - ARENA_BEGIN) >> CHUNK_SHIFT] : NULL;
  return slots ? &slots[address % ((size_t)1 << CHUNK_SHIFT) >> slots->shift] : NULL;
}

struct arena_slot *arena_next_slot(const struct arena_slot *previous) {
  for (uintptr_t at = previous ? slot_span(previous).end : ARENA_BEGIN + margin; in_arena(at);) {
    struct arena_slot *slot = arena_slot_at(at);
    if (slot && slot->block.begin)
      return slot;
    at =
        slot ? round_up(at + 1, (size_t)1 << CHUNK_SHIFT) : round_up(at + 1, device_bytes) + margin;
  }
  return NULL;
}
