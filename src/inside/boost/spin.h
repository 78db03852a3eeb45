/* Waiting for the device. LLVM's runtime has the driver sleep in every wait, and waking takes 35 to
 * 150 us. Boost first polls for a short time, unless another thread wants the core. */
#pragma once

#include "inside/boost/cuda.h"

/* Zero-initialised, it starts at the first call. */
struct spin {
  uint64_t start, last_yield;
};

/* Whether to poll once more. For the first `least` nanoseconds the answer is always yes. */
bool spin_goes_on(struct spin *spin, uint64_t least);

/* Lets another thread run, and returns for how many nanoseconds one did, or 0. */
uint64_t yield_core(void);

/* In place of cuStreamSynchronize(). `slept` may be NULL. */
CUresult spin_then_synchronize(CUstream stream, bool *slept);
