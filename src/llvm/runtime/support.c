#include "llvm/runtime/support.h"

#include "llvm/runtime/entries.h"
#include "llvm/versions.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_WITH_VERSIONED_ENTRIES = 20 };

/* The first reason is kept, and is the answer to all later failures. */
__attribute__((cold, format(printf, 1, 2))) static const char *reason(const char *format, ...) {
  static char text[256];
  static atomic_flag taken;
  static atomic_bool written;
  if (atomic_flag_test_and_set(&taken))
    return written ? text : "it comes from an LLVM version that mapwise does not know";
  va_list values;
  va_start(values, format);
  (void)vsnprintf(text, sizeof text, format, values);
  va_end(values);
  written = true;
  return text;
}

#define UNKNOWN(what, ...)                                                                         \
  reason("it uses " what ", and mapwise knows only LLVM %d to %d", ##__VA_ARGS__, OLDEST_LLVM,     \
         NEWEST_LLVM)

/* LLVM names its runtime after its version. 0 for a name without one. */
static long major_in_name(const char *path) {
  static const char stem[] = "libomptarget.so.";
  const char *name = strstr(path, stem);
  return name ? strtol(name + strlen(stem), NULL, 10) : 0;
}

/* Ends the search with the version of a runtime that is not of the version `own`. */
static int find_other_runtime(struct dl_phdr_info *object, size_t size, void *own) {
  long major = major_in_name(object->dlpi_name);
  return major == *(const long *)own ? 0 : (int)major;
}

const char *unsupported_library(const struct offload_library *library, const void *entry_point) {
  Dl_info runtime;
  long major = dladdr(entry_point, &runtime) ? major_in_name(runtime.dli_fname) : 0;
  if (major && !llvm_version_find(major))
    return UNKNOWN("the offload runtime of LLVM %ld", major);
  /* Two runtimes call into each other, and mostly crash, traced or not. */
  long other = major ? dl_iterate_phdr(find_other_runtime, &major) : 0;
  if (other)
    return reason("it uses the offload runtimes of both LLVM %ld and LLVM %ld; build all its parts "
                  "with one compiler",
                  major, other);

  enum entry_layout layout = offload_entries_layout(library);
  if (layout == ENTRIES_UNKNOWN)
    return UNKNOWN("an unknown layout for its table of kernels");
  if (layout == ENTRIES_VERSIONED && major && major < FIRST_WITH_VERSIONED_ENTRIES)
    return reason("a part of it was built with LLVM %d or later, but the offload runtime is LLVM "
                  "%ld's; build all its parts with one compiler",
                  FIRST_WITH_VERSIONED_ENTRIES, major);
  return NULL;
}

const char *unsupported_map_type(uint64_t type) {
  uint64_t unknown = type & ~MAP_KNOWN_BITS;
  return unknown ? UNKNOWN("the map-type bits %#" PRIx64, unknown) : NULL;
}

const char *unsupported_maps(const struct map_arguments *maps, size_t count) {
  uint64_t bits = 0;
  for (size_t i = 0; i < count; i++)
    bits |= (uint64_t)maps->types[i];
  return unsupported_map_type(bits);
}

const char *unsupported_kernel(const struct kernel_arguments *arguments) {
  if (arguments->version > KERNEL_ARGUMENTS_VERSION)
    return UNKNOWN("kernel arguments of version %" PRIu32, arguments->version);
  return unsupported_maps(&arguments->maps, arguments->count);
}
