/* omp_target_associate_ptr() makes explicit device memory the copy of a host array. */
#include "inside/audit/arrays.h"
#include "inside/audit/evidence.h"
#include "inside/audit/host_values.h"
#include "inside/audit/stale.h"
#include "inside/core/interpose.h"
#include "inside/core/tracer_lock.h"

#include <omp.h>

static void associate(struct span host, uintptr_t device_address) {
  struct device_buffer *buffer = buffer_at(device_address);
  struct live_array *array = array_for(host, NULL);
  if (!buffer || span_size(buffer->host) || span_size(buffer->memory) != span_size(host)) {
    array_mark_unseen(array->record, UNSEEN_ASSOCIATION, NULL);
    return;
  }
  host_values_catch_up();
  evidence_end_uploads(buffer, buffer->memory);
  buffer_associate(buffer, host);
}

static void disassociate(struct device_buffer *buffer) {
  host_values_catch_up();
  evidence_end_uploads(buffer, buffer->memory);
  if (is_coherent(buffer))
    stale_results_lost(buffer, buffer->host, ENDED_MAPPING, NULL);
  buffer_associate(buffer, (struct span){0});
}

EXPORT int omp_target_associate_ptr(const void *host, const void *memory, size_t bytes,
                                    size_t offset, int device) {
  int failure = ORIGINAL(omp_target_associate_ptr)(host, memory, bytes, offset, device);
  /* An address that stands for itself has one copy. */
  if (!failure && subscriber && bytes && host != (const char *)memory + offset) {
    tracer_lock();
    associate(span_of(host, bytes), (uintptr_t)memory + offset);
    tracer_unlock();
  }
  return failure;
}

EXPORT int omp_target_disassociate_ptr(const void *host, int device) {
  int failure = ORIGINAL(omp_target_disassociate_ptr)(host, device);
  if (!failure && subscriber) {
    tracer_lock();
    struct device_buffer *buffer = buffer_of_host(device, span_at((uintptr_t)host));
    if (buffer)
      disassociate(buffer);
    tracer_unlock();
  }
  return failure;
}
