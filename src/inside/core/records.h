/* Finds what the tracer keeps about a thing, by a key. Needs the lock. */
#pragma once

#include "ledger/ledger.h"

#include <stddef.h>

/* The unused words are 0. */
struct record_key {
  enum record_kind kind;
  uint32_t detail;
  uintptr_t words[4];
};

/* The key's `count` slots, NULL until the caller fills them. They stay where they are. The same key
 * must always come with the same count. */
void **record_slots(const struct record_key *key, size_t count);

/* NULL for a new key. */
void **record_slots_if_known(const struct record_key *key);

/* Keys hold addresses, and after a library is unloaded another may get them. */
void records_forget_keys(void);
