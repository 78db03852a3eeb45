/* Standing in front of another library's function. */
#pragma once

#include "base/basics.h"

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

/* Whether this process is traced by this copy of the tracer. The first call sets it up. */
bool tracing(void);

/* Takes the result of a check from llvm/runtime/support.h. A reason ends tracing in this process.
 */
bool is_supported(const char *reason);
