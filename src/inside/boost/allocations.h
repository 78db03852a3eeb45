/* Device memory that the program has freed is kept for a moment, for its next allocation. */
#pragma once

#include "inside/boost/cuda.h"

/* In place of cuMemAlloc() and cuMemFree(). */
CUresult allocation_take(CUdeviceptr *memory, size_t bytes);
CUresult allocation_give_back(CUdeviceptr memory);

/* Frees all that is kept. */
void allocations_release(void);

/* The same, and keeps nothing from now on. */
void allocations_stop_keeping(void);

/* Stops keeping memory if the process now holds other code that uses CUDA. */
void allocations_notice_new_library(void);

/* After `attempt` earlier tries of a call gave `result`: whether it ran out of memory, and may find
 * some if it tries again. */
bool allocations_make_room(CUresult result, unsigned attempt);
