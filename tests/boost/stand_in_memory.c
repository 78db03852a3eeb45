/* The stand-in's memory and copies. Device memory is ordinary memory, and its two devices share one
 * capacity. */
#include "stand_in_parts.h"

#include "base/basics.h"
#include "base/span.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct known_range {
  struct span span;
  unsigned memory_type;
};

/* A copy if it has a source, else a fill. */
struct queued_write {
  void *to;
  const void *from;
  size_t bytes;
  int value;
  char own_source[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct span_set ranges;
static _Atomic size_t allocated_bytes;

static void add_range(void *memory, size_t bytes, unsigned memory_type) {
  struct known_range *range = malloc(sizeof *range);
  *range = (struct known_range){span_of(memory, bytes), memory_type};
  pthread_mutex_lock(&lock);
  span_set_add(&ranges, &range->span);
  pthread_mutex_unlock(&lock);
}

static struct known_range range_at(uintptr_t address) {
  pthread_mutex_lock(&lock);
  const struct known_range *found = span_set_find(&ranges, span_at(address));
  struct known_range range = found ? *found : (struct known_range){0};
  pthread_mutex_unlock(&lock);
  return range;
}

static bool lies_in(unsigned memory_type, uintptr_t address, size_t bytes) {
  struct known_range range = range_at(address);
  return range.memory_type == memory_type && bytes <= range.span.end - address;
}

size_t stand_in_allocated_bytes(void) {
  return allocated_bytes;
}

CUresult cuPointerGetAttributes(unsigned count, int *attributes, void **values,
                                CUdeviceptr pointer) {
  MAY_FAIL();
  struct known_range range = range_at(pointer);
  for (unsigned i = 0; i < count; i++)
    if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *(unsigned *)values[i] = range.memory_type;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR)
      *(CUdeviceptr *)values[i] = range.span.begin;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_RANGE_SIZE)
      *(size_t *)values[i] = span_size(range.span);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *memory, size_t bytes) {
  MAY_FAIL();
  if (!bytes)
    return CUDA_ERROR_INVALID_VALUE;
  if ((allocated_bytes += bytes) > STAND_IN_DEVICE_BYTES) {
    allocated_bytes -= bytes;
    return CUDA_ERROR_OUT_OF_MEMORY;
  }
  *memory = (uintptr_t)calloc(1, bytes);
  add_range((void *)*memory, bytes, CU_MEMORYTYPE_DEVICE);
  return CUDA_SUCCESS;
}

CUresult cuMemAllocAsync(CUdeviceptr *memory, size_t bytes, CUstream stream) {
  return cuMemAlloc_v2(memory, bytes);
}

CUresult cuMemFree_v2(CUdeviceptr memory) {
  CUresult result = cuCtxSynchronize();
  pthread_mutex_lock(&lock);
  struct known_range *range = span_set_find(&ranges, span_at(memory));
  if (!result && (!range || range->span.begin != memory))
    result = CUDA_ERROR_INVALID_VALUE;
  if (!result) {
    allocated_bytes -= span_size(range->span);
    span_set_remove(&ranges, &range->span);
    free(range);
    free((void *)memory);
  }
  pthread_mutex_unlock(&lock);
  return result;
}

CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
  MAY_FAIL();
  *total_bytes = STAND_IN_DEVICE_BYTES;
  *free_bytes = STAND_IN_DEVICE_BYTES - min_size(allocated_bytes, STAND_IN_DEVICE_BYTES);
  return CUDA_SUCCESS;
}

CUresult cuMemHostRegister_v2(void *host, size_t bytes, unsigned flags) {
  MAY_FAIL();
  add_range(host, bytes, CU_MEMORYTYPE_HOST);
  return CUDA_SUCCESS;
}

static void run_write(void *argument) {
  struct queued_write *write = argument;
  if (write->from)
    memcpy(write->to, write->from, write->bytes);
  else
    memset(write->to, write->value, write->bytes);
  free(write);
}

static CUresult queue_write(struct queued_write write, bool read_now, CUstream stream) {
  struct queued_write *queued = malloc(sizeof write + (read_now ? write.bytes : 0));
  *queued = write;
  if (read_now)
    queued->from = memcpy(queued->own_source, write.from, write.bytes);
  enqueue(stream, run_write, queued);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  MAY_FAIL();
  if (bytes && (!from || !lies_in(CU_MEMORYTYPE_DEVICE, to, bytes)))
    return CUDA_ERROR_INVALID_VALUE;
  bool pageable = !lies_in(CU_MEMORYTYPE_HOST, (uintptr_t)from, bytes);
  return queue_write((struct queued_write){(void *)to, from, bytes}, pageable, stream);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  MAY_FAIL();
  if (bytes && (!to || !lies_in(CU_MEMORYTYPE_DEVICE, from, bytes)))
    return CUDA_ERROR_INVALID_VALUE;
  queue_write((struct queued_write){to, (void *)from, bytes}, false, stream);
  if (!lies_in(CU_MEMORYTYPE_HOST, (uintptr_t)to, bytes))
    wait_for_stream(stream);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return queue_write((struct queued_write){(void *)to, (void *)from, bytes}, false, stream);
}

CUresult cuMemsetD8Async(CUdeviceptr memory, unsigned char value, size_t bytes, CUstream stream) {
  MAY_FAIL();
  return queue_write((struct queued_write){(void *)memory, NULL, bytes, value}, false, stream);
}
