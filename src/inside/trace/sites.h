/* Finds the ledger's sites for a directive or a call, and makes them on first sight. Needs the
 * lock. */
#pragma once

#include "ledger/ledger.h"
#include "llvm/runtime/abi.h"

#include <stddef.h>

/* What tells one directive or call from another. The pointers lead into the program's constants. */
struct site_key {
  const char *location;
  const void *identity;
  int device;
  uint32_t clause_count;
  uintptr_t variant; /* For directives that share all else, and for a directive's further sites. */
};

/* The slots for the construct's own site and then its clauses', NULL until they are filled. */
struct site_record **sites_of(struct site_key key);

struct site_record *site_new(struct site_key key, enum site_origin origin, const char *name,
                             uint64_t map_type, const void *caller);

/* After a library is unloaded, another may get its addresses. */
void sites_add_library(const struct offload_library *library);
void sites_remove_library(const struct offload_library *library);

/* The symbol of the kernel that the runtime knows by this address, or NULL. */
const char *sites_kernel_name(const void *address);
