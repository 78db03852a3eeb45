/* The part of the CUDA driver's interface that boost uses, so that it builds without a toolkit. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int CUresult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;

enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_NOT_SUPPORTED = 801,
};

enum {
  CU_EVENT_DISABLE_TIMING = 2,
  CU_STREAM_PER_THREAD = 2, /* The largest of the handles that name a default stream. */
  CU_MEMORYTYPE_DEVICE = 2,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
  CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
  CU_DEVICE_ATTRIBUTE_INTEGRATED = 18,
  CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES = 100,
};

// clang-format off
/* Boost changes nothing unless the driver has all of these, as any for CUDA 12 or later does. */
#define CUDA_FUNCTIONS(X) \
  X(cuInit, unsigned flags) \
  X(cuDeviceGetAttribute, int *value, int attribute, CUdevice device) \
  X(cuCtxGetCurrent, CUcontext *context) \
  X(cuCtxSetCurrent, CUcontext context) \
  X(cuCtxGetDevice, CUdevice *device) \
  X(cuCtxGetId, CUcontext context, unsigned long long *id) \
  X(cuCtxSynchronize, void) \
  X(cuPointerGetAttributes, unsigned count, int *attributes, void **values, CUdeviceptr pointer) \
  X(cuMemAlloc_v2, CUdeviceptr *memory, size_t bytes) \
  X(cuMemFree_v2, CUdeviceptr memory) \
  X(cuMemGetInfo_v2, size_t *free_bytes, size_t *total_bytes) \
  X(cuMemsetD8Async, CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream) \
  X(cuMemHostRegister_v2, void *host, size_t bytes, unsigned flags) \
  X(cuMemcpyHtoDAsync_v2, CUdeviceptr to, const void *from, size_t bytes, CUstream stream) \
  X(cuMemcpyDtoHAsync_v2, void *to, CUdeviceptr from, size_t bytes, CUstream stream) \
  X(cuStreamIsCapturing, CUstream stream, int *status) \
  X(cuStreamQuery, CUstream stream) \
  X(cuStreamSynchronize, CUstream stream) \
  X(cuEventCreate, CUevent *event, unsigned flags) \
  X(cuEventDestroy_v2, CUevent event) \
  X(cuEventRecord, CUevent event, CUstream stream) \
  X(cuEventQuery, CUevent event)
// clang-format on

/* The real driver's functions. */
#define CUDA_POINTER(name, ...) CUresult (*name)(__VA_ARGS__);
extern struct cuda_driver {
  CUDA_FUNCTIONS(CUDA_POINTER)
} cuda;

/* False in a forked child, and with a driver that lacks one of the functions. */
extern bool boost_is_on;

/* For constructors: any function of the real driver, or NULL. */
void *cuda_find(const char *name);
