/* A stand-in for the CUDA driver. Each stream is a thread that does its work late and in order.
 * Beside CUDA's own functions it has these, which tests look up by name. */
#pragma once

#include "inside/boost/cuda.h"

enum { CUDA_ERROR_NO_DEVICE = 100, CU_STREAM_NON_BLOCKING = 1, CU_MEMORYTYPE_HOST = 1 };

#define STAND_IN_DEVICE_BYTES ((size_t)512 << 20)

/* After `successes` more calls, the next `failures` calls of the named function return `error`. */
void stand_in_fail(const char *function, int successes, int failures, CUresult error);

/* The device memory that the driver has given out. */
size_t stand_in_allocated_bytes(void);

// clang-format off
/* What the tests call, beside what boost does. */
#define TEST_FUNCTIONS(X) \
  CUDA_FUNCTIONS(X) \
  X(cuDeviceGetCount, int *count) \
  X(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device) \
  X(cuStreamCreate, CUstream *stream, unsigned flags) \
  X(cuStreamBeginCapture_v2, CUstream stream, int mode) \
  X(cuLaunchHostFunc, CUstream stream, void (*function)(void *), void *argument) \
  X(cuMemcpyDtoDAsync_v2, CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) \
  X(cuMemAllocAsync, CUdeviceptr *memory, size_t bytes, CUstream stream)
// clang-format on
