/* Device memory for the audit. Each block has a wide gap on both sides, so that an overrun harms
 * nothing and is plainly that block's. Needs the lock. */
#pragma once

#include "base/span.h"
#include "inside/audit/layout.h"

struct slot {
  struct span span, block;
  void *owner; /* Stays as it is when the slot is freed. */
  bool in_use;
  struct slot *next_free;
};

/* `lead` is how far before the block the program's pointer to it lies. NULL if there is no room. */
struct slot *arena_allocate(size_t bytes, size_t lead);
void arena_free(struct slot *slot);

/* The slot around an address, in use or not, or NULL. */
struct slot *arena_slot_at(uintptr_t address);

static inline bool in_arena(uintptr_t address) {
  return address - ARENA_BEGIN < ARENA_BYTES;
}
