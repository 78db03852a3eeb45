#include "inside/audit/host_accesses.h"

#include "base/basics.h"
#include "inside/audit/device_accesses.h"
#include "inside/audit/host_values.h"
#include "inside/audit/kernels.h"
#include "inside/audit/ordering.h"
#include "inside/audit/stale.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"

static void report_device_memory(struct span span, struct fault fault) {
  const struct arena_slot *slot = arena_slot_at(span.begin);
  struct device_buffer *buffer = slot ? slot->owner : NULL;
  if (!buffer || ledger->shared_memory)
    return;
  const struct buffer_part *part = buffer_part_at(buffer, span.begin);
  fault.site = part->site;
  fault.memory = span;
  fault.base = part->base;
  fault_report(&fault);
  /* What follows from this bug is no second one. */
  buffer->unseen = buffer->escaped = true;
}

void host_frees_device_memory(uintptr_t address, const void *caller) {
  if (!tracer_lock_unless_mine())
    return;
  report_device_memory(span_at(address),
                       (struct fault){DEVICE_MEMORY_FREED_BY_HOST, .access = caller});
  tracer_unlock();
}

/* Whether any byte is of a kind that the access changes. */
FOR_EACH_CPU static bool matters(struct span span, bool writes) {
  FOR_EACH_LINE(line, span)
    if (*card_of(line.at) && line.bytes &
                                 ~shadow_where(line.at, writes ? HOST_KIND : HOST_STALE, 0) &
                                 ~shadow_having(line.at, MAPPED))
      return true;
  return false;
}

static void note_place(struct span span, bool writes, const void *caller) {
  struct live_array *array = array_in(span);
  if (!array || !caller)
    return;
  stack_id stack = call_stack_from(caller, 0);
  history_step(writes ? STEP_HOST_WRITE : STEP_HOST_READ, array->record, NULL, stack);
  if (writes) {
    array->kernel_write = NULL;
    array->host_write = stack;
  }
  uint64_t key = place_key(caller, span.begin);
  *place_slot(key) = key;
}

void host_access(struct span span, bool writes, const void *caller, const char *library) {
  const struct fault who = {DEVICE_MEMORY_ON_HOST, .access = caller, .library = library,
                            .writes = writes};
  if (in_arena(span.begin)) {
    report_device_memory(span, who);
    return;
  }
  if (!matters(span, writes))
    return;
  note_place(span, writes, caller);
  if (pending_count)
    ordering_check((struct data_use){span, 0, writes}, &who);
  if (writes) {
    FOR_EACH_LINE(line, span)
      host_values_written(line.at, line.bytes);
  } else {
    stale_host_read(span, who);
    host_values_read(span);
  }
}

/* A small block copy is as frequent as a load, and gets the same short cut. */
static bool settle_quickly(struct span span, bool writes, const void *caller) {
  uint64_t key = place_key(caller, span.begin);
  if (span_size(span) > PAGE_BYTES || *place_slot(key) != key || pending_count ||
      !(*card_of(span.begin) & CARD_QUEUED))
    return false;
  FOR_EACH_LINE(line, span)
    if (writes)
      host_values_written(line.at, line.bytes);
    else if (stale_bytes(line))
      return false;
  if (!writes)
    host_values_read(span);
  return true;
}

EXPORT void mapwise_audit_host_access(uintptr_t address, size_t size, bool writes,
                                      const void *caller) {
  struct span span = span_of((void *)address, size);
  if (!subscriber || !shadow_any_page_marked(span))
    return;
  if (in_arena(address) && kernel.construct && kernel.calls_host_code) {
    device_access(span, writes, caller);
  } else if ((in_arena(address) ||
              (matters(span, writes) && !settle_quickly(span, writes, caller))) &&
             ledger_open()) {
    tracer_lock();
    host_access(span, writes, caller, NULL);
    tracer_unlock();
  }
}
