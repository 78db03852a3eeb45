/* The rows of versions.def, for C. */
#pragma once

#include "base/basics.h"

#include <stdbool.h>
#include <stddef.h>

struct llvm_version {
  int major;
  bool wrapper_optimises;
};

static const struct llvm_version llvm_versions[] = {
#define LLVM_VERSION(major, wrapper_optimises, ...) {major, wrapper_optimises},
#include "llvm/versions.def"
#undef LLVM_VERSION
};

#define OLDEST_LLVM (llvm_versions[0].major)
#define NEWEST_LLVM (llvm_versions[COUNT_OF(llvm_versions) - 1].major)

/* NULL for a version that mapwise does not know. */
static inline const struct llvm_version *llvm_version_find(long major) {
  for (size_t i = 0; i < COUNT_OF(llvm_versions); i++)
    if (llvm_versions[i].major == major)
      return &llvm_versions[i];
  return NULL;
}
