#include "llvm/runtime/entries.h"

/* The layout since LLVM 20. Before that, a table was an array of `struct offload_entry`. */
struct versioned_entry {
  uint64_t zero;
  uint16_t version, language;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size, data;
  void *auxiliary_address;
};
enum { ENTRY_VERSION = 1, LANGUAGE_OPENMP = 1 };

static size_t table_bytes(const struct offload_library *library) {
  return (size_t)(library->entries_end - library->entries);
}

/* A first word of zero is not enough to tell: LLVM 19's entry for a `requires` directive has no
 * address. But that entry has no size either, where a versioned one has an address or a name. */
static bool is_versioned(const struct offload_library *library) {
  const struct offload_entry *first = (const struct offload_entry *)library->entries;
  return table_bytes(library) >= sizeof *first && !first->address &&
         (first->size || first->flags != ENTRY_REQUIRES);
}

enum entry_layout offload_entries_layout(const struct offload_library *library) {
  size_t bytes = table_bytes(library);
  if (!is_versioned(library))
    return bytes % sizeof(struct offload_entry) ? ENTRIES_UNKNOWN : ENTRIES_UNVERSIONED;
  if (bytes % sizeof(struct versioned_entry))
    return ENTRIES_UNKNOWN;
  const struct versioned_entry *entries = (const struct versioned_entry *)library->entries;
  for (size_t i = 0; i < bytes / sizeof *entries; i++)
    if (entries[i].zero || entries[i].version != ENTRY_VERSION)
      return ENTRIES_UNKNOWN;
  return ENTRIES_VERSIONED;
}

bool offload_entry_read(const struct offload_library *library, size_t index,
                        struct offload_entry *entry) {
  bool versioned = is_versioned(library);
  if (index >= table_bytes(library) / (versioned ? sizeof(struct versioned_entry) : sizeof *entry))
    return false;
  if (!versioned) {
    *entry = ((const struct offload_entry *)library->entries)[index];
    return true;
  }
  const struct versioned_entry *found = (const struct versioned_entry *)library->entries + index;
  *entry = (struct offload_entry){0};
  if (found->language == LANGUAGE_OPENMP)
    *entry = (struct offload_entry){found->address, found->name, found->size, (int32_t)found->flags,
                                    (int32_t)found->data};
  return true;
}
