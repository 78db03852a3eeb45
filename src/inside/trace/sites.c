#include "inside/trace/sites.h"

#include "base/basics.h"
#include "base/span.h"
#include "inside/trace/books.h"
#include "llvm/runtime/entries.h"

static unsigned hash_key(const struct site_key *key) {
  uint64_t bits = (uintptr_t)key->location * 31 + (uintptr_t)key->identity + (uint64_t)key->device;
  return (unsigned)(scramble(bits) >> 32);
}

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_key((const struct site_key *)(key)))
#define uthash_malloc(size) books_allocate(size)
#include <uthash.h>

struct entry {
  struct site_key key;
  UT_hash_handle hh;
  struct site_record *sites[];
};

static struct entry *entries;

struct site_record **sites_of(struct site_key key, size_t count) {
  struct entry *entry;
  HASH_FIND(hh, entries, &key, sizeof key, entry);
  if (!entry) {
    entry = books_allocate(sizeof *entry + count * sizeof(struct site_record *));
    entry->key = key;
    HASH_ADD(hh, entries, key, sizeof key, entry);
  }
  return entry->sites;
}

void **record_slot(enum record_kind kind, const void *first, const void *second) {
  return (void **)sites_of((struct site_key){first, second, INTPTR_MIN + kind}, 1);
}

struct site_record *site_new(struct site_key key, enum site_origin origin, const char *name,
                             uint64_t map_type, const void *caller) {
  struct site_record described = {.origin = origin,
                                  .device = (int)key.device,
                                  .map_type = map_type,
                                  .location = books_text(key.location),
                                  .name = books_text(name),
                                  .caller = books_code_address(caller)};
  struct site_record *site = books_add(RECORD_SITE, sizeof *site);
  described.head = site->head;
  *site = described;
  return site;
}

struct kernel {
  struct span address;
  const char *name;
};

static struct span_set kernels;

static struct kernel *kernel_at(const void *address) {
  return span_set_find(&kernels, span_at((uintptr_t)address));
}

void sites_add_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    if (!entry.address || kernel_at(entry.address))
      continue;
    struct kernel *kernel = books_allocate(sizeof *kernel);
    *kernel = (struct kernel){span_at((uintptr_t)entry.address), entry.name};
    span_set_add(&kernels, &kernel->address);
  }
}

void sites_remove_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    struct kernel *kernel = kernel_at(entry.address);
    if (kernel && kernel->name == entry.name) {
      span_set_remove(&kernels, &kernel->address);
      free(kernel);
    }
  }
  /* The entries themselves stay, because a construct on another thread may be using one. */
  HASH_CLEAR(hh, entries);
}

const char *sites_kernel_name(const void *address) {
  const struct kernel *kernel = kernel_at(address);
  return kernel ? kernel->name : NULL;
}
