#include "inside/trace/operations.h"

#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/attribution.h"
#include "inside/trace/contents.h"
#include "inside/trace/subscriber.h"
#include "inside/trace/timeline.h"
#include "ledger/ticks.h"

#include <dlfcn.h>

/* On a GPU the runtime only queues an operation, and reports its end at once. So an operation stays
 * open until the next one begins or the construct ends, and only then is it timed and read. */
struct operation {
  bool open, compared;
  struct event event;
  struct clause *clause;
  struct site_record *site;
  struct mapping *mapping;
  uint64_t start;
  struct contents contents;
};

static _Thread_local struct operation operation;

/* Smaller copies are over before a wait could even start. */
static const size_t worth_a_wait = 32 * KIB;
static const size_t worth_pinning = MIB;

/* OpenMP cannot wait for a queued operation, but the driver that the runtime has loaded can. */
static bool wait_for_device(int device) {
  static int (*_Atomic synchronize)(void);
  if (*recorder_architecture(device) != 's')
    return false;
  if (!synchronize)
    synchronize = (int (*)(void))dlsym(RTLD_DEFAULT, "cuCtxSynchronize");
  return synchronize && synchronize() == 0;
}

static bool is_copy(const struct event *event) {
  return event->kind == EVENT_UPLOAD || event->kind == EVENT_DOWNLOAD;
}

static struct transfer transfer_of(const struct construct *construct) {
  const struct event *event = &operation.event;
  bool from_program =
      operation.clause || (construct->kind == API_CALL &&
                           (construct->call == CALL_COPY || construct->call == CALL_UNANNOUNCED));
  return (struct transfer){
      event->kind == EVENT_UPLOAD ? UP : DOWN, span_of(event->device_memory, event->bytes),
      from_program ? (uintptr_t)event->host : 0, operation.site, operation.clause};
}

static void record_copy(const struct construct *construct, uint64_t ticks) {
  const struct event *event = &operation.event;
  struct transfer transfer = transfer_of(construct);
  struct site_totals *totals = &operation.site->totals;
  cost_add(&totals->copies[transfer.direction], event->bytes, ticks);
  if (event->bytes >= worth_pinning && transfer.host && !recorder_is_host_device(event->device) &&
      !mapping_at(transfer.host))
    cost_add(&totals->pageable_copies, event->bytes, ticks);

  struct mapping *mapping = operation.mapping;
  if (mapping)
    mapping->filled = true;
  if (operation.compared)
    transfer.repeated = contents_judge(&operation.contents, event, mapping, operation.site, ticks);
  else if (transfer.host && event->bytes > sizeof(long double))
    contents_unknown(event);

  if (subscriber)
    subscriber->copied(construct, &transfer);
  else if (mapping && transfer.direction == DOWN && construct->kind == API_CALL)
    mapping_read(mapping);
  else if (mapping && transfer.direction == UP && operation.compared &&
           construct->kind != KERNEL_CONSTRUCT)
    mapping_uploaded(mapping, transfer.device_memory, operation.site,
                     event->bytes - transfer.repeated, ticks);
}

static void record_allocation(const struct construct *construct, uint64_t ticks) {
  struct mapping *mapping =
      operation.event.device_memory
          ? mapping_add(construct, operation.clause, operation.site, &operation.event, ticks)
          : NULL;
  if (subscriber)
    subscriber->allocated(construct, mapping);
}

static void record_operation(const struct construct *construct, uint64_t ticks) {
  const struct event *event = &operation.event;
  if (is_copy(event)) {
    record_copy(construct, ticks);
  } else if (event->kind == EVENT_ALLOCATE) {
    record_allocation(construct, ticks);
    return;
  } else if (event->kind == EVENT_KERNEL) {
    cost_add(&operation.site->totals.kernels, 0, ticks);
    mappings_kernel_runs(event->device);
    if (subscriber)
      subscriber->kernel_ends(construct);
  } else {
    cost_add(&operation.site->totals.peer_copies, event->bytes, ticks);
    if (operation.mapping)
      mapping_read(operation.mapping);
  }
  timeline_add(operation.site, event, operation.start, ticks);
}

/* Takes the lock, and keeps it. */
static void close_operation(const struct construct *construct, bool arrived) {
  const struct event *event = &operation.event;
  if (!operation.open) {
    tracer_lock();
    return;
  }
  operation.open = false;
  bool download = event->kind == EVENT_DOWNLOAD && operation.compared;
  if (!arrived && (event->kind == EVENT_KERNEL || event->bytes >= worth_a_wait || download))
    arrived = wait_for_device(event->device);
  uint64_t ticks = ticks_now() - operation.start;
  if (operation.compared)
    contents_hash(&operation.contents);
  tracer_lock();
  if (download && !arrived) {
    contents_discard(&operation.contents);
    operation.compared = false;
  }
  record_operation(construct, ticks);
}

static void open_operation(struct construct *construct, const struct event *event) {
  operation.event = *event;
  operation.open = true;
  operation.mapping = event->device_memory ? mapping_at((uintptr_t)event->device_memory) : NULL;
  struct cause cause = attribute(construct, event, operation.mapping);
  operation.site = cause.site;
  operation.clause = cause.clause;

  struct transfer transfer = transfer_of(construct);
  operation.compared =
      is_copy(event) && transfer.host && !clause_is_minor(operation.clause, event->bytes);
  if (event->kind == EVENT_KERNEL) {
    construct->launched = true;
    mappings_kernel_runs(event->device);
  }
  if (subscriber && event->kind == EVENT_KERNEL)
    subscriber->kernel_begins(construct);
  else if (subscriber && event->kind == EVENT_ALLOCATE)
    subscriber->allocating(construct, event, operation.clause);
  else if (subscriber && is_copy(event))
    operation.contents.written = subscriber->copying(construct, &transfer);
}

void operations_enter(struct construct *construct) {
  construct->outer = current_construct;
  current_construct = construct;
  ledger->constructs++;
  if (subscriber)
    subscriber->construct_begins(construct);
}

void operations_leave(struct construct *construct) {
  close_operation(construct, true);
  if (subscriber)
    subscriber->construct_ends(construct);
  construct_close(construct);
  current_construct = construct->outer;
  tracer_unlock();
}

void operations_add_component(void *base, void *begin, int64_t size, int64_t type,
                              const char *name) {
  /* The open operation points at a clause, and the clauses may move. */
  close_operation(current_construct, false);
  construct_add_component(current_construct, base, begin, size, type, name);
  tracer_unlock();
}

void operations_hand_out(const void *device_address) {
  tracer_lock();
  struct mapping *mapping = mapping_at((uintptr_t)device_address);
  if (mapping)
    mapping->handed_out = true;
  if (subscriber)
    subscriber->address_escapes((uintptr_t)device_address);
  tracer_unlock();
}

void operation_begins(const struct event *event) {
  if (subscriber && event->kind == EVENT_KERNEL)
    subscriber->kernel_waits();
  close_operation(current_construct, false);
  if (event->kind == EVENT_RELEASE) {
    operation.mapping = mapping_at((uintptr_t)event->device_memory);
    if (subscriber && operation.mapping)
      subscriber->releasing(current_construct, operation.mapping);
    /* Another thread may get the same address as soon as it is free. */
    operation.site = operation.mapping ? mapping_remove(operation.mapping) : NULL;
  } else {
    open_operation(current_construct, event);
  }
  tracer_unlock();
  if (operation.open && operation.compared)
    contents_begin(&operation.contents, event,
                   operation.mapping ? operation.mapping->filled : true);
  operation.start = ticks_now();
}

void operation_ends(const struct event *event, bool last) {
  if (event->kind == EVENT_RELEASE && operation.site)
    __atomic_fetch_add(&operation.site->totals.release_ticks, ticks_now() - operation.start,
                       __ATOMIC_RELAXED);
  if (!operation.open)
    return;
  operation.event.device_memory = event->device_memory;
  bool done = event->kind == EVENT_ALLOCATE || recorder_is_host_device(event->device);
  if (done || last) {
    close_operation(current_construct, done);
    tracer_unlock();
  }
}
