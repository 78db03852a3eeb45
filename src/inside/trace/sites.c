#include "inside/trace/sites.h"

#include "base/basics.h"
#include "base/span.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/records.h"
#include "llvm/runtime/entries.h"

#include <stdlib.h>

struct site_record **sites_of(struct site_key key) {
  const struct record_key words = {
      RECORD_SITE,
      key.clause_count,
      {(uintptr_t)key.location, (uintptr_t)key.identity, (uintptr_t)key.device, key.variant}};
  return (struct site_record **)record_slots(&words, key.clause_count + 1);
}

struct site_record *site_new(struct site_key key, enum site_origin origin, const char *name,
                             uint64_t map_type, const void *caller) {
  struct site_record described = {.origin = origin,
                                  .device = key.device,
                                  .map_type = map_type,
                                  .location = ledger_text(key.location),
                                  .name = ledger_text(name),
                                  .caller = ledger_code_address(caller)};
  struct site_record *site = ledger_add(RECORD_SITE, sizeof *site);
  described.head = site->head;
  *site = described;
  return site;
}

struct kernel_symbol {
  struct span address;
  const char *name;
};

static struct span_set kernels;

static struct kernel_symbol *kernel_at(const void *address) {
  return span_set_find(&kernels, span_at((uintptr_t)address));
}

void sites_add_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    if (!entry.address || kernel_at(entry.address))
      continue;
    struct kernel_symbol *kernel = allocate_zeroed(sizeof *kernel);
    *kernel = (struct kernel_symbol){span_at((uintptr_t)entry.address), entry.name};
    span_set_add(&kernels, &kernel->address);
  }
}

void sites_remove_library(const struct offload_library *library) {
  struct offload_entry entry;
  for (size_t i = 0; offload_entry_read(library, i, &entry); i++) {
    struct kernel_symbol *kernel = kernel_at(entry.address);
    if (kernel && kernel->name == entry.name) {
      span_set_remove(&kernels, &kernel->address);
      free(kernel);
    }
  }
  records_forget_keys();
}

const char *sites_kernel_name(const void *address) {
  const struct kernel_symbol *kernel = kernel_at(address);
  return kernel ? kernel->name : NULL;
}
