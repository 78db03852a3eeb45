#include "llvm/runtime/entries.h"

/* Since LLVM 20. Its first word is 0, where the older form has an address or a name follows. */
struct versioned_entry {
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  void *address;
  const char *name;
  uint64_t size, data;
  void *auxiliary_address;
};

static bool is_versioned(const struct offload_library *library) {
  const struct versioned_entry *first = (const struct versioned_entry *)library->entries;
  return first->reserved == 0 && first->version == 1 && first->flags <= UINT8_MAX &&
         first->kind <= UINT8_MAX;
}

bool offload_entry_read(const struct offload_library *library, size_t index,
                        struct offload_entry *entry) {
  size_t bytes = (size_t)(library->entries_end - library->entries);
  if (bytes == 0 || !is_versioned(library)) {
    if (index >= bytes / sizeof *entry)
      return false;
    *entry = ((const struct offload_entry *)library->entries)[index];
    return true;
  }
  if (index >= bytes / sizeof(struct versioned_entry))
    return false;
  const struct versioned_entry *found = (const struct versioned_entry *)library->entries + index;
  *entry = (struct offload_entry){found->address, found->name, found->size, (int32_t)found->flags,
                                  (int32_t)found->data};
  return true;
}
