/* Rings of pinned slots. One copy at a time has a ring to itself, and takes its slots in turn. An
 * upload leaves its last slots in use, so each slot has an event that tells when it is free. */
#pragma once

#include "inside/boost/cuda.h"

#include <stdatomic.h>

enum { RING_SLOTS = 8 };

struct pinned_ring {
  atomic_bool taken;
  unsigned long long context_id;
  char *memory;
  size_t slot_bytes, next_slot;
  CUstream stream; /* Of the copy that has it, or had it last. */
  CUevent events[RING_SLOTS];
  bool pending[RING_SLOTS];
};

/* A ring of the current context for a copy of `bytes` bytes in `stream`. NULL if none is free and
 * the copies so far do not repay another, or if pinning has failed. */
struct pinned_ring *ring_take(size_t bytes, CUstream stream);
void ring_give_back(struct pinned_ring *ring);

/* Marks a slot as in use until the work that is now in the ring's stream is done. */
CUresult ring_mark_pending(struct pinned_ring *ring, size_t slot);

/* CUDA_ERROR_NOT_READY while the slot is in use. */
CUresult ring_query(struct pinned_ring *ring, size_t slot);
