/* Finds the ledger's sites for a directive or a call, and makes them on first sight. Needs the
 * lock. */
#pragma once

#include "ledger/ledger.h"
#include "llvm/runtime/abi.h"

#include <stddef.h>

/* Pointers into the program's constant data, which tell one directive from another. */
struct site_key {
  const char *location;
  const void *identity;
  intptr_t device;
};

/* The slots for a key's `count` sites, NULL until they are filled. */
struct site_record **sites_of(struct site_key key, size_t count);

/* A slot for any other record that belongs to a pair of things. */
void **record_slot(enum record_kind kind, const void *first, const void *second);

struct site_record *site_new(struct site_key key, enum site_origin origin, const char *name,
                             uint64_t map_type, const void *caller);

/* After a library is unloaded, another may get its addresses. */
void sites_add_library(const struct offload_library *library);
void sites_remove_library(const struct offload_library *library);

/* The symbol of the kernel that the runtime knows by this address, or NULL. */
const char *sites_kernel_name(const void *address);
