/* Finds the host object around an address: a heap block, a local variable or a static one. */
#pragma once

#include "base/span.h"
#include "inside/audit/call_stacks.h"
#include "ledger/arrays.h"

struct heap_block {
  uintptr_t begin;
  uint64_t size : 44, allocated : STACK_ID_BITS;
  uint64_t is_array : 1;   /* It has been mapped, or has a lost write. */
  uint64_t is_devices : 1; /* Its shadow is DEVICE_OWN. */
};

/* These take no lock. The table of blocks is a cache, which in rare cases loses one. */
void heap_blocks_start(void);
void heap_block_add(struct heap_block block);
/* The block that began there. Its `begin` is 0 if it is not known. */
struct heap_block heap_block_remove(uintptr_t begin);

struct host_object {
  struct span memory; /* Empty for STORAGE_UNKNOWN. */
  enum storage_kind storage;
  stack_id allocated;
};

/* If `becomes_array`, the end of the object's life will be told to lifetimes.h. Needs the lock. */
struct host_object object_at(uintptr_t address, bool becomes_array);
