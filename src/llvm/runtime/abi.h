/* What Clang and Flang pass to LLVM's offload runtime. OMPT has no names, lines or map types;
 * these arguments do. */
#pragma once

#include "llvm/map_types.h"

#include <stddef.h>
#include <stdint.h>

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
enum { KERNEL_ARGUMENTS_VERSION = 3 }; /* The newest. Older ones have the same first members. */
enum { KERNEL_NOWAIT = 1 };

/* The device code of one program or shared library. entries.h reads its table of entries. */
struct offload_library {
  int32_t image_count;
  const void *images;
  const char *entries, *entries_end;
};
