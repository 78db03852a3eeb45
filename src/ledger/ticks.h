/* The tracer's clock. It is read twenty times a construct, so it is the cheapest there is, and the
 * mapwise command converts its ticks to seconds. */
#pragma once

#include "base/basics.h"

static inline uint64_t ticks_now(void) {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return clock_nanoseconds();
#endif
}
