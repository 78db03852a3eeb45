/* Whether the tracer understands a program's LLVM. Each check returns NULL if it does, and
 * otherwise the reason, which follows the program's name in a message. */
#pragma once

#include "llvm/runtime/abi.h"

/* `entry_point` is any function of the offload runtime that `library` is about to register with. */
const char *unsupported_library(const struct offload_library *library, const void *entry_point);

const char *unsupported_maps(const struct map_arguments *maps, size_t count);
const char *unsupported_kernel(const struct kernel_arguments *arguments);
const char *unsupported_map_type(uint64_t type);
