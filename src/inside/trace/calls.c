/* OpenMP's device memory routines. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/events.h"
#include "inside/trace/operations.h"
#include "inside/trace/subscriber.h"
#include "inside/trace/tracing.h"

#include <omp.h>

/* Evaluates `call` as one construct, on behalf of the enclosing function's caller. */
#define TRACED(kind, call)                                                                         \
  ({                                                                                               \
    struct construct construct;                                                                    \
    bool traced = enter(&construct, kind, __func__, __builtin_return_address(0));                  \
    typeof(call) result = call;                                                                    \
    if (traced)                                                                                    \
      leave(&construct);                                                                           \
    result;                                                                                        \
  })

/* A call within libmapwise stays part of libmapwise's. */
static bool enter(struct construct *construct, enum call_kind kind, const char *function,
                  const void *caller) {
  if (!tracing() || (current_construct && current_construct->kind == API_CALL))
    return false;
  tracer_lock();
  construct_init_call(construct, kind, function, caller);
  operations_enter(construct);
  tracer_unlock();
  return true;
}

static void leave(struct construct *construct) {
  operations_leave(construct);
  mapwise_status status = active_recorder()->status();
  if (status && status != MAPWISE_NO_DEVICE_EVENTS)
    ledger->ompt_status = (int)status;
}

static enum call_kind copy_kind(int to, int from) {
  return *recorder_architecture(to) && *recorder_architecture(from) ? CALL_PEER_COPY : CALL_COPY;
}

EXPORT void *omp_target_alloc(size_t bytes, int device) {
  return TRACED(CALL_ALLOCATE, ORIGINAL(omp_target_alloc)(bytes, device));
}

EXPORT void *llvm_omp_target_alloc_device(size_t bytes, int device);
void *llvm_omp_target_alloc_device(size_t bytes, int device) {
  return TRACED(CALL_ALLOCATE, ORIGINAL(llvm_omp_target_alloc_device)(bytes, device));
}

EXPORT int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t to_offset,
                             size_t from_offset, int to_device, int from_device) {
  return TRACED(
      copy_kind(to_device, from_device),
      ORIGINAL(omp_target_memcpy)(to, from, bytes, to_offset, from_offset, to_device, from_device));
}

EXPORT int omp_target_memcpy_rect(void *to, const void *from, size_t element_size, int dimensions,
                                  const size_t *volume, const size_t *to_offsets,
                                  const size_t *from_offsets, const size_t *to_shape,
                                  const size_t *from_shape, int to_device, int from_device) {
  return TRACED(copy_kind(to_device, from_device),
                ORIGINAL(omp_target_memcpy_rect)(to, from, element_size, dimensions, volume,
                                                 to_offsets, from_offsets, to_shape, from_shape,
                                                 to_device, from_device));
}

EXPORT void *omp_target_memset(void *memory, int value, size_t bytes, int device) {
  return TRACED(CALL_FILL, ORIGINAL(omp_target_memset)(memory, value, bytes, device));
}

EXPORT int omp_target_memcpy_async(void *to, const void *from, size_t bytes, size_t to_offset,
                                   size_t from_offset, int to_device, int from_device,
                                   int dependence_count, omp_depend_t *dependences) {
  if (tracing())
    events_expect((char *)to + to_offset, copy_kind(to_device, from_device), __func__,
                  __builtin_return_address(0));
  return ORIGINAL(omp_target_memcpy_async)(to, from, bytes, to_offset, from_offset, to_device,
                                           from_device, dependence_count, dependences);
}

EXPORT void *omp_target_memset_async(void *memory, int value, size_t bytes, int device,
                                     int dependence_count, omp_depend_t *dependences) {
  if (tracing())
    events_expect(memory, CALL_FILL, __func__, __builtin_return_address(0));
  return ORIGINAL(omp_target_memset_async)(memory, value, bytes, device, dependence_count,
                                           dependences);
}

EXPORT void *omp_get_mapped_ptr(const void *host, int device) {
  void *address = ORIGINAL(omp_get_mapped_ptr)(host, device);
  if (address && tracing())
    operations_hand_out(address);
  return address;
}

EXPORT int omp_target_is_present(const void *host, int device) {
  if (subscriber && tracing()) {
    tracer_lock();
    subscriber->presence_asked(device, (uintptr_t)host);
    tracer_unlock();
  }
  return ORIGINAL(omp_target_is_present)(host, device);
}
