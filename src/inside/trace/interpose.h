/* Standing in front of another library's function. */
#pragma once

#include "base/basics.h"

/* The function `name` that `caller` would reach without the tracer. */
void *find_original(const char *name, const void *caller);

/* Within the tracer's `function`: the function that it stands in front of. */
#define ORIGINAL(function)                                                                         \
  ({                                                                                               \
    static void *_Atomic found;                                                                    \
    if (!found)                                                                                    \
      found = find_original(#function, __builtin_return_address(0));                               \
    (typeof(function) *)(void *)found;                                                             \
  })

/* Whether this process is traced by this copy of the tracer. The first call sets it up. */
bool tracing(void);
