/* LLVM's runtime opens "libcuda.so" and looks each function up there. This library has that name
 * and depends on the real driver, so it gets the calls that it defines and the driver the rest. */
#include "base/basics.h"
#include "inside/boost/allocations.h"
#include "inside/boost/copies.h"
#include "inside/boost/counts.h"
#include "inside/boost/spin.h"

#include <stdio.h>

/* By this symbol, the driver program can tell that boost is in use. */
EXPORT const int mapwise_boost = 1;

/* Starts the definition of one of the driver's functions. The real one is looked up at once, since
 * a later dlsym() could deadlock with a thread that loads a library. */
#define ENTRY(name, ...)                                                                           \
  EXPORT CUresult name(__VA_ARGS__);                                                               \
  static typeof(name) *real_##name;                                                                \
  __attribute__((constructor)) static void find_##name(void) {                                     \
    real_##name = (typeof(name) *)cuda_find(#name);                                                \
  }                                                                                                \
  CUresult name(__VA_ARGS__)

/* An old driver may lack the function. */
#define CALL_DRIVER(name, ...) (real_##name ? real_##name(__VA_ARGS__) : CUDA_ERROR_NOT_SUPPORTED)

/* Repeats a call that runs out of device memory, for as long as that may help. */
#define WITH_ROOM(call)                                                                            \
  ({                                                                                               \
    CUresult result;                                                                               \
    for (unsigned attempt = 0; allocations_make_room(result = (call), attempt);)                   \
      attempt++;                                                                                   \
    result;                                                                                        \
  })

ENTRY(cuInit, unsigned flags) {
  static _Atomic int calls;
  CUresult result = cuda.cuInit(flags);
  if (calls++ > 0)
    return result;
  if (result)
    (void)fputs("mapwise: CUDA finds no GPU that it can use, so boost changes nothing\n", stderr);
  else if (!boost_is_on)
    (void)fputs("mapwise: the NVIDIA driver is older than CUDA 12, so boost changes nothing\n",
                stderr);
  else
    COUNT(processes, 1);
  return result;
}

ENTRY(cuMemcpyHtoDAsync_v2, CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return copy_in_stream((struct stream_copy){true, (char *)from, to, bytes, stream});
}

ENTRY(cuMemcpyDtoHAsync_v2, void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy_in_stream((struct stream_copy){false, to, from, bytes, stream});
}

ENTRY(cuStreamSynchronize, CUstream stream) {
  if (!boost_is_on)
    return cuda.cuStreamSynchronize(stream);
  bool slept;
  CUresult result = spin_then_synchronize(stream, &slept);
  COUNT(waits, 1);
  COUNT(waits_without_sleep, !slept);
  return result;
}

ENTRY(cuMemAlloc_v2, CUdeviceptr *memory, size_t bytes) {
  return WITH_ROOM(allocation_take(memory, bytes));
}

ENTRY(cuMemFree_v2, CUdeviceptr memory) {
  return allocation_give_back(memory);
}

/* Host functions may write what a later upload reads. */

ENTRY(cuLaunchHostFunc, CUstream stream, void *function, void *argument) {
  copies_expect_host_functions();
  return CALL_DRIVER(cuLaunchHostFunc, stream, function, argument);
}

ENTRY(cuStreamAddCallback, CUstream stream, void *function, void *argument, unsigned flags) {
  copies_expect_host_functions();
  return CALL_DRIVER(cuStreamAddCallback, stream, function, argument, flags);
}

/* The runtime's other calls that may need device memory. */

ENTRY(cuLaunchKernel, void *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
      void **arguments, void **extra) {
  return WITH_ROOM(CALL_DRIVER(cuLaunchKernel, kernel, grid_x, grid_y, grid_z, block_x, block_y,
                               block_z, shared_bytes, stream, arguments, extra));
}

ENTRY(cuLaunchKernelEx, const void *launch, void *kernel, void **arguments, void **extra) {
  return WITH_ROOM(CALL_DRIVER(cuLaunchKernelEx, launch, kernel, arguments, extra));
}

ENTRY(cuModuleLoadDataEx, void **module, const void *image, unsigned count, void *options,
      void **values) {
  return WITH_ROOM(CALL_DRIVER(cuModuleLoadDataEx, module, image, count, options, values));
}

ENTRY(cuModuleGetFunction, void **kernel, void *module, const char *name) {
  return WITH_ROOM(CALL_DRIVER(cuModuleGetFunction, kernel, module, name));
}

ENTRY(cuStreamCreate, CUstream *stream, unsigned flags) {
  return WITH_ROOM(CALL_DRIVER(cuStreamCreate, stream, flags));
}

ENTRY(cuCtxSetLimit, int limit, size_t value) {
  return WITH_ROOM(CALL_DRIVER(cuCtxSetLimit, limit, value));
}

ENTRY(cuDevicePrimaryCtxRetain, CUcontext *context, CUdevice device) {
  return WITH_ROOM(CALL_DRIVER(cuDevicePrimaryCtxRetain, context, device));
}

ENTRY(cuMemAllocAsync, CUdeviceptr *memory, size_t bytes, CUstream stream) {
  return WITH_ROOM(CALL_DRIVER(cuMemAllocAsync, memory, bytes, stream));
}

ENTRY(cuMemAllocManaged, CUdeviceptr *memory, size_t bytes, unsigned flags) {
  return WITH_ROOM(CALL_DRIVER(cuMemAllocManaged, memory, bytes, flags));
}

ENTRY(cuMemCreate, unsigned long long *handle, size_t bytes, const void *properties,
      unsigned long long flags) {
  return WITH_ROOM(CALL_DRIVER(cuMemCreate, handle, bytes, properties, flags));
}

/* Calls that must find no memory kept. */

ENTRY(cuMemGetInfo_v2, size_t *free_bytes, size_t *total_bytes) {
  allocations_release();
  return CALL_DRIVER(cuMemGetInfo_v2, free_bytes, total_bytes);
}

ENTRY(cuDevicePrimaryCtxRelease_v2, CUdevice device) {
  allocations_release();
  return CALL_DRIVER(cuDevicePrimaryCtxRelease_v2, device);
}

ENTRY(cuDevicePrimaryCtxReset_v2, CUdevice device) {
  allocations_release();
  return CALL_DRIVER(cuDevicePrimaryCtxReset_v2, device);
}

ENTRY(cuCtxDestroy_v2, CUcontext context) {
  allocations_release();
  return CALL_DRIVER(cuCtxDestroy_v2, context);
}

/* A library's start-up code calls this function if the process has one, so this runs before any
 * code that dlopen() brings in can allocate. */
EXPORT void __gmon_start__(void);
void __gmon_start__(void) {
  allocations_notice_new_library();
}

/* Whoever asks for the driver's functions in this way calls them without passing boost. */

ENTRY(cuGetProcAddress, const char *name, void **function, int version, uint64_t flags) {
  allocations_stop_keeping();
  return CALL_DRIVER(cuGetProcAddress, name, function, version, flags);
}

ENTRY(cuGetProcAddress_v2, const char *name, void **function, int version, uint64_t flags,
      int *status) {
  allocations_stop_keeping();
  return CALL_DRIVER(cuGetProcAddress_v2, name, function, version, flags, status);
}
