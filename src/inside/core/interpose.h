/* Standing in front of another library's function. */
#pragma once

#include "base/basics.h"

#include <stdbool.h>

/* The function `name` that `caller` would reach without the tracer. */
void *find_original(const char *name, const void *caller);

/* Once this is set, calls only pass through, each to its own caller's runtime. */
extern _Atomic bool tracing_refused;

/* Within the tracer's `function`: the function that it stands in front of. */
#define ORIGINAL(function)                                                                         \
  ({                                                                                               \
    static void *_Atomic found;                                                                    \
    void *next = found;                                                                            \
    if (!next || tracing_refused)                                                                  \
      found = next = find_original(#function, __builtin_return_address(0));                        \
    (typeof(function) *)next;                                                                      \
  })

/* Defines original_FUNCTION(), for a function of the C library that a signal handler or a forked
 * child may call. Those must not look anything up, so it is found when the tracer is loaded. */
#define DEFINE_EARLY_ORIGINAL(function)                                                            \
  static typeof(function) *original_##function(void) {                                             \
    static void *_Atomic found;                                                                    \
    if (!found)                                                                                    \
      found = find_original(#function, NULL);                                                      \
    return (typeof(function) *)(void *)found;                                                      \
  }                                                                                                \
  __attribute__((constructor)) static void find_##function(void) {                                 \
    original_##function();                                                                         \
  }
