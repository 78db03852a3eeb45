#include "inside/core/records.h"

#include "base/basics.h"
#include "inside/core/memory.h"

static unsigned hash_key(const struct record_key *key) {
  uint64_t bits = (uint64_t)key->kind << 32 | key->detail;
  for (size_t i = 0; i < COUNT_OF(key->words); i++)
    bits = bits * 0x100000001b3 + key->words[i];
  return (unsigned)(scramble(bits) >> 32);
}

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_key((const struct record_key *)(key)))
#define uthash_malloc(size) allocate_forever(size)
#define uthash_free(memory, size)
#include <uthash.h>

static struct keyed_slots {
  struct record_key key;
  UT_hash_handle hh;
  void *slots[];
} *table;

void **record_slots_if_known(const struct record_key *key) {
  struct keyed_slots *entry;
  HASH_FIND(hh, table, key, sizeof *key, entry);
  return entry ? entry->slots : NULL;
}

void **record_slots(const struct record_key *key, size_t count) {
  void **slots = record_slots_if_known(key);
  if (slots)
    return slots;
  struct keyed_slots *entry = allocate_forever(sizeof *entry + count * sizeof(void *));
  entry->key = *key;
  HASH_ADD(hh, table, key, sizeof *key, entry);
  return entry->slots;
}

void records_forget_keys(void) {
  HASH_CLEAR(hh, table);
}
