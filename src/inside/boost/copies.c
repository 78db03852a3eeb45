#include "inside/boost/copies.h"

#include "base/basics.h"
#include "inside/boost/counts.h"
#include "inside/boost/plan.h"
#include "inside/boost/ring.h"
#include "inside/boost/spin.h"
#include "inside/boost/workers.h"
#include "inside/boost/zero_pages.h"

/* In nanoseconds. A chunk takes less, even on a slow link. */
static const uint64_t least_spin = 200000;

struct ring_link {
  struct stream_copy request;
  struct pinned_ring *ring;
  struct spin spin;
};

struct pointer_attributes {
  unsigned memory_type, is_managed;
  CUdeviceptr start;
  size_t bytes;
};

static atomic_bool host_functions_expected;

void copies_expect_host_functions(void) {
  host_functions_expected = true;
}

static CUresult driver_copy(struct stream_copy copy) {
  return copy.upload
             ? cuda.cuMemcpyHtoDAsync_v2(copy.device_memory, copy.host, copy.bytes, copy.stream)
             : cuda.cuMemcpyDtoHAsync_v2(copy.host, copy.device_memory, copy.bytes, copy.stream);
}

static size_t ring_slot(const struct pinned_ring *ring, size_t slot) {
  return (ring->next_slot + slot) % RING_SLOTS;
}

static int transfer(void *context, size_t slot, char *pinned, size_t offset, size_t bytes) {
  struct ring_link *link = context;
  struct stream_copy chunk = link->request;
  chunk.host = pinned;
  chunk.device_memory += offset;
  chunk.bytes = bytes;
  CUresult result = driver_copy(chunk);
  return result ? result : ring_mark_pending(link->ring, ring_slot(link->ring, slot));
}

static int poll_slot(void *context, size_t slot) {
  struct ring_link *link = context;
  CUresult result = ring_query(link->ring, ring_slot(link->ring, slot));
  if (result == CUDA_ERROR_NOT_READY && spin_goes_on(&link->spin, least_spin))
    return TASK_NOT_READY;
  link->spin = (struct spin){0};
  if (result != CUDA_ERROR_NOT_READY)
    return result;
  result = cuda.cuStreamSynchronize(link->request.stream);
  return result ? result : TASK_NOT_READY;
}

static CUresult stage(struct stream_copy request, struct pinned_ring *ring) {
  static const struct link_operations operations = {transfer, poll_slot};
  struct ring_link link = {request, ring};
  struct staged_copy copy = {.upload = request.upload,
                             .host = {request.host, 1, 1},
                             .bytes = request.bytes,
                             .plan = plan_staging(request.bytes, ring->slot_bytes),
                             .team = workers_run,
                             .link = &operations,
                             .context = &link};
  for (size_t i = 0; i < copy.plan.slots; i++)
    copy.slots[i] = ring->memory + ring_slot(ring, i) * ring->slot_bytes;
  if (!request.upload && copy.plan.threads > 1)
    unmap_zero_pages(request.host, request.bytes);
  CUresult result = staged_copy_run(&copy);
  ring->next_slot = ring_slot(ring, copy.plan.slots);
  return result;
}

static bool describe(CUdeviceptr pointer, struct pointer_attributes *found) {
  int wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *values[] = {&found->memory_type, &found->is_managed, &found->start, &found->bytes};
  *found = (struct pointer_attributes){0};
  return cuda.cuPointerGetAttributes(COUNT_OF(wanted), wanted, values, pointer) == CUDA_SUCCESS;
}

static bool is_pageable(const char *byte) {
  struct pointer_attributes found;
  return describe((uintptr_t)byte, &found) && !found.memory_type;
}

/* The driver refuses any other range as a whole, where chunks of it might pass. */
static bool is_in_one_allocation(CUdeviceptr memory, size_t bytes) {
  struct pointer_attributes found;
  return describe(memory, &found) && found.memory_type == CU_MEMORYTYPE_DEVICE &&
         !found.is_managed && bytes <= found.start + found.bytes - memory;
}

static bool may_stage(struct stream_copy request) {
  int capturing = 0;
  return request.host && (uintptr_t)request.stream > CU_STREAM_PER_THREAD &&
         is_pageable(request.host) && is_in_one_allocation(request.device_memory, request.bytes) &&
         is_pageable(request.host + request.bytes - 1) &&
         /* A graph would replay the copy from the slot, long after it has been reused. */
         cuda.cuStreamIsCapturing(request.stream, &capturing) == CUDA_SUCCESS && !capturing;
}

static void count_copy(struct stream_copy request, bool staged) {
  if (!summary_counts)
    return;
  struct boost_copy_counts *counts =
      request.upload ? &summary_counts->uploads : &summary_counts->downloads;
  counts->copies++;
  counts->bytes += request.bytes;
  counts->staged_copies += staged;
  counts->staged_bytes += staged ? request.bytes : 0;
}

CUresult copy_in_stream(struct stream_copy request) {
  struct pinned_ring *ring =
      boost_is_on && staging_pays(request.upload, request.bytes) && may_stage(request)
          ? ring_take(request.bytes, request.stream)
          : NULL;
  count_copy(request, ring);
  if (!ring)
    return driver_copy(request);
  CUresult result = request.upload && host_functions_expected
                        ? spin_then_synchronize(request.stream, NULL)
                        : CUDA_SUCCESS;
  if (!result)
    result = stage(request, ring);
  ring_give_back(ring);
  return result;
}
