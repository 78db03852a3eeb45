/* The table of kernels, variables and requirements that a program registers with the runtime. */
#pragma once

#include "llvm/runtime/abi.h"

#include <stdbool.h>

/* A kernel, a declare-target variable, or what a `requires` directive says. */
struct offload_entry {
  void *address;
  const char *name;
  size_t size;
  int32_t flags, data;
};
enum { ENTRY_LINK = 0x1, ENTRY_INDIRECT = 0x8, ENTRY_REQUIRES = 0x10 };
enum { REQUIRES_SHARED_MEMORY = 0x8 };

enum entry_layout { ENTRIES_UNKNOWN, ENTRIES_UNVERSIONED, ENTRIES_VERSIONED };

enum entry_layout offload_entries_layout(const struct offload_library *library);

/* Reads one entry of a table whose layout is known. False past the last. CUDA and HIP share the
 * table, and their entries read as all zeros. */
bool offload_entry_read(const struct offload_library *library, size_t index,
                        struct offload_entry *entry);
