/* What Clang and Flang pass to LLVM's offload runtime. OMPT has no names, lines or map types;
 * these arguments do. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum : uint64_t {
  MAP_TO = 0x1,
  MAP_FROM = 0x2,
  MAP_ALWAYS = 0x4,
  MAP_DELETE = 0x8,
  MAP_POINTEE = 0x10, /* The base is the address of a pointer, which gets attached. */
  MAP_RETURN_POINTER = 0x40,
  MAP_FIRSTPRIVATE = 0x80,
  MAP_LITERAL = 0x100,
  MAP_IMPLICIT = 0x200,
  MAP_CLOSE = 0x400,
  MAP_PRESENT = 0x1000,
  MAP_STRIDED = 0x100000000000,
  MAP_MEMBER_OF = 0xffff000000000000, /* One more than the index of the struct's entry. */
};
enum { MAP_MEMBER_SHIFT = 48 };

struct source_location {
  int32_t reserved[4];
  const char *text; /* ";file;function;line;column;;" */
};

struct map_arguments {
  void **bases, **begins;
  int64_t *sizes, *types;
  const char **names; /* ";expression;file;line;column;;", of the declaration. NULL without -g. */
  void **mappers;
};

struct kernel_arguments {
  uint32_t version, count;
  struct map_arguments maps;
  uint64_t trip_count;
  uint64_t flags;
};
enum { KERNEL_NOWAIT = 1 };

/* A kernel, a declare-target variable, or what a `requires` directive says. */
struct offload_entry {
  void *address;
  const char *name;
  size_t size;
  int32_t flags, data;
};
enum { ENTRY_LINK = 0x1, ENTRY_INDIRECT = 0x8, ENTRY_REQUIRES = 0x10 };
enum { REQUIRES_SHARED_MEMORY = 0x8 };

struct offload_library {
  int32_t image_count;
  const void *images;
  const struct offload_entry *entries, *entries_end;
};
