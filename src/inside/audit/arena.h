/* Device memory for the audit. Each block has a gap on both sides, so that an overrun harms nothing
 * and is plainly that block's. Each device has its own part of the arena. Needs the lock. */
#pragma once

#include "base/span.h"
#include "inside/audit/layout.h"

struct arena_slot {
  struct span block;
  void *owner; /* Stays as it is when the slot is freed. */
  struct arena_slot *next_free;
  uint8_t shift; /* The slot has 2 to this power bytes. */
  bool in_use;
};

/* What has become of the bytes of one line of device memory. The shadow has no room for it. */
struct line_use {
  uint64_t used;     /* Since they were mapped. */
  uint64_t written;  /* Since they were last uploaded. */
  uint64_t consumed; /* Their uploaded value was needed. */
};

/* `lead` is how far before the block the program's pointer to it lies. NULL if there is no room. */
struct arena_slot *arena_allocate(int device, size_t bytes, size_t lead);

/* If the program may have kept the address, the slot stays empty for a while. */
void arena_free(struct arena_slot *slot, bool address_is_known);

/* The slot around an address, in use or not, or NULL. */
struct arena_slot *arena_slot_at(uintptr_t address);

/* The slot after `previous` that has ever held a block, or the first for NULL. */
struct arena_slot *arena_next_slot(const struct arena_slot *previous);

static inline struct line_use *arena_line_use(uintptr_t address) {
  return (struct line_use *)LINE_USE_BEGIN + (address - ARENA_BEGIN) / 64;
}

static inline bool in_arena(uintptr_t address) {
  return address - ARENA_BEGIN < ARENA_BYTES;
}

static inline bool in_arena_of(int device, uintptr_t address) {
  return (address - ARENA_BEGIN) / (ARENA_BYTES / HOST_DEVICES) == (unsigned)device % HOST_DEVICES;
}
