/* Starts the audit in a process, and passes the tracer's events to the parts that need them. */
#include "inside/audit/clauses.h"
#include "inside/audit/copies.h"
#include "inside/audit/evidence.h"
#include "inside/audit/heap.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/host_values.h"
#include "inside/audit/images.h"
#include "inside/audit/kernel_effects.h"
#include "inside/audit/kernels.h"
#include "inside/audit/libraries.h"
#include "inside/audit/lifetimes.h"
#include "inside/audit/ordering.h"
#include "inside/audit/other_allocators.h"
#include "inside/audit/stale.h"
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/tracing.h"

#include <stdio.h>
#include <unistd.h>

static void construct_begins(struct construct *construct) {
  history_tick();
  construct->stack = construct->caller ? call_stack_from(construct->caller, 0) : 0;
  lifetimes_program_goes_on();
  libraries_catch_up();
  clauses_check(construct);
  host_values_catch_up();
  if (running_directive && construct->kind != API_CALL)
    ordering_name(construct_site(construct, construct->key.device));
  clauses_note_ranges(construct);
  if (construct->kind == EXIT_CONSTRUCT || construct->kind == UPDATE_CONSTRUCT)
    clauses_link(construct);
}

static void construct_ends(const struct construct *construct) {
  /* A mapper's clauses are known only by now. */
  clauses_note_ranges(construct);
  if (construct->kind == ENTER_CONSTRUCT)
    clauses_link(construct);
  history_tick();
}

static void allocated(const struct construct *construct, struct mapping *mapping) {
  struct device_buffer *buffer = buffer_create(mapping, construct);
  if (!buffer)
    return;
  buffer->library_calls = library_calls;
  if (span_size(buffer->host) && is_users_data(mapping->site)) {
    struct live_array *array = array_for(buffer->host, mapping->site);
    array->absent_copy[DOWN] = NULL;
    history_step(STEP_MAP, array->record, mapping->site, construct->stack)->bytes +=
        span_size(buffer->host);
  }
}

static void releasing(const struct construct *construct, struct mapping *mapping) {
  struct device_buffer *buffer = mapping->audit;
  if (!buffer) {
    shadow_change(mapping->allocation, DEVICE_OWN, 0);
    return;
  }
  stack_id stack = construct ? construct->stack : 0;
  buffer->ended_by = clause_releasing(construct, buffer);
  struct live_array *array =
      span_size(buffer->host) && !buffer->host_freed ? array_at(buffer->host.begin) : NULL;
  if (array && is_users_data(mapping->site)) {
    array->absent_copy[UP] = NULL;
    history_step(STEP_UNMAP, array->record, buffer->ended_by ? buffer->ended_by : mapping->site,
                 stack);
  }
  if (pending_count)
    ordering_check(
        (struct data_use){on_host(buffer, buffer->memory), buffer_identity(buffer), true},
        &(struct fault){.other = buffer->ended_by, .outer = stack, .after_unmap = true});
  evidence_settle(buffer);
  if (array && buffer->unseen)
    FOR_EACH_LINE(line, buffer->host)
      shadow_update(line.at, stale_bytes(line), HOST_STATE, HOST_WATCHED);
  else if (array && (buffer->written_at || buffer->escaped))
    stale_results_lost(buffer, buffer->host, ENDED_MAPPING, buffer->ended_by);
  buffer_retire(buffer);
}

static void launching(struct construct *construct) {
  clauses_link(construct);
  host_values_catch_up();
  kernel_begins(construct);
  kernel_effects_begin();
}

static void kernel_finished(const struct construct *construct) {
  stale_kernel_ends();
  kernel_effects_end();
  kernel_ends();
}

static void address_escapes(uintptr_t address) {
  struct device_buffer *buffer = buffer_at(address);
  if (buffer && !buffer->unseen) {
    buffer->escaped = true;
    buffer->library_calls = library_calls;
    buffer->unseen = !library_calls_are_seen;
  }
}

static void presence_asked(int device, uintptr_t host) {
  const struct device_buffer *buffer = buffer_of_host(device, span_at(host));
  if (buffer)
    evidence_presence_asked(buffer);
}

static void process_ends(void) {
  host_values_catch_up();
  buffers_visit(evidence_settle);
  struct span rest = {0, UINTPTR_MAX};
  for (const struct live_array *array; (array = array_in(rest)); rest.begin = array->host.end)
    deliveries_settle(array);
}

static const struct subscriber audit = {.library_loaded = images_note_library,
                                        .image_loaded = images_note_image,
                                        .construct_begins = construct_begins,
                                        .construct_ends = construct_ends,
                                        .allocating = buffer_prepare,
                                        .allocated = allocated,
                                        .releasing = releasing,
                                        .copying = copy_begins,
                                        .copied = copy_ends,
                                        .kernel_waits = kernel_wait_for_turn,
                                        .kernel_begins = launching,
                                        .kernel_ends = kernel_finished,
                                        .address_escapes = address_escapes,
                                        .presence_asked = presence_asked,
                                        .process_ends = process_ends};

static void start(void) {
  if (!shadow_reserve()) {
    (void)fprintf(stderr,
                  "mapwise: this audit build cannot reserve its shadow memory: %m. It needs "
                  "28 TiB of address space: lift 'ulimit -v', and vm.overcommit_memory=2\n");
    _exit(2);
  }
  if (!tracing())
    return;
  threads_start_watching();
  heap_start_watching();
  allocators_redirect_runtime();
  ledger->audited = true;
  subscriber = &audit;
}

/* Every program and library from `mapwise cc` calls this first. */
EXPORT void mapwise_audit_start(const void *module, const struct static_object *first,
                                const struct static_object *end) {
  if (!shadow_ready)
    start();
  tracer_lock();
  hooked_module_add(module, false, first, end);
  tracer_unlock();
}
