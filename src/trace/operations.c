#include "trace/operations.h"

#include "trace/books.h"
#include "trace/contents.h"
#include "trace/ticks.h"
#include "trace/timeline.h"
#include "trace/watcher.h"

#include <dlfcn.h>

/* On a GPU the runtime only queues an operation, and reports its end at once. So an operation stays
 * open until the next one begins or the construct ends, and only then is it timed and read. */
struct operation {
  bool open, compared;
  struct event event;
  struct clause *clause;
  struct site *site;
  struct mapping *mapping;
  uint64_t start;
  struct contents contents;
};

static _Thread_local struct operation operation;

/* For events that come outside any construct, and for libmapwise's calls. */
static _Thread_local struct construct own_construct;
static _Thread_local unsigned library_depth;

/* Smaller copies are over before a wait could even start. */
static const size_t worth_a_wait = 32 * KIB;
static const size_t worth_pinning = MIB;

static struct expected_call {
  const void *destination, *caller;
  const char *function;
  enum call_kind call;
} expected_calls[256];

static struct expected_call *expected_call_for(const void *destination) {
  return &expected_calls[((uintptr_t)destination * 0x9e3779b97f4a7c15 >> 32) %
                         COUNT_OF(expected_calls)];
}

void operations_expect(const void *destination, enum call_kind call, const char *function,
                       const void *caller) {
  books_lock();
  *expected_call_for(destination) = (struct expected_call){destination, caller, function, call};
  books_unlock();
}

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

static void book_copy(const struct construct *construct, uint64_t ticks) {
  const struct event *event = &operation.event;
  struct transfer transfer = transfer_of(construct);
  struct tally *tally = &operation.site->tally;
  cost_add(&tally->copies[transfer.direction], event->bytes, ticks);
  if (event->bytes >= worth_pinning && transfer.host && !recorder_is_host_device(event->device) &&
      !mapping_at(transfer.host))
    cost_add(&tally->pageable_copies, event->bytes, ticks);

  struct mapping *mapping = operation.mapping;
  if (mapping)
    mapping->filled = true;
  if (operation.compared)
    transfer.repeated = contents_judge(&operation.contents, event, mapping, operation.site, ticks);
  else if (transfer.host && event->bytes > sizeof(long double))
    contents_unknown(event);

  if (watcher)
    watcher->transferred(&transfer);
  else if (mapping && transfer.direction == DOWN && construct->kind == API_CALL)
    mapping_read(mapping);
  else if (mapping && transfer.direction == UP && operation.compared &&
           construct->kind != KERNEL_CONSTRUCT)
    mapping_uploaded(mapping, transfer.device_memory, operation.site,
                     event->bytes - transfer.repeated, ticks);
}

static void book_allocation(const struct construct *construct, uint64_t ticks) {
  struct mapping *mapping =
      operation.event.device_memory
          ? mapping_add(construct, operation.clause, operation.site, &operation.event, ticks)
          : NULL;
  if (watcher)
    watcher->allocated(mapping, construct);
}

static void book(const struct construct *construct, uint64_t ticks) {
  const struct event *event = &operation.event;
  if (is_copy(event)) {
    book_copy(construct, ticks);
  } else if (event->kind == EVENT_ALLOCATE) {
    book_allocation(construct, ticks);
    return;
  } else if (event->kind == EVENT_KERNEL) {
    cost_add(&operation.site->tally.kernels, 0, ticks);
    mappings_kernel_runs(event->device);
    if (watcher)
      watcher->kernel_ends(construct);
  } else {
    cost_add(&operation.site->tally.peer_copies, event->bytes, ticks);
    if (operation.mapping)
      mapping_read(operation.mapping);
  }
  timeline_add(operation.site, event, operation.start, ticks);
}

/* Takes the lock, and keeps it. */
static void close_operation(const struct construct *construct, bool arrived) {
  const struct event *event = &operation.event;
  if (!operation.open) {
    books_lock();
    return;
  }
  operation.open = false;
  bool download = event->kind == EVENT_DOWNLOAD && operation.compared;
  if (!arrived && (event->kind == EVENT_KERNEL || event->bytes >= worth_a_wait || download))
    arrived = wait_for_device(event->device);
  uint64_t ticks = ticks_now() - operation.start;
  if (operation.compared)
    contents_hash(&operation.contents);
  books_lock();
  if (download && !arrived) {
    contents_discard(&operation.contents);
    operation.compared = false;
  }
  book(construct, ticks);
}

/* The site for a struct's storage is that of its first member which lies in it. */
static struct site *storage_site(struct construct *construct, struct clause *storage) {
  struct site *first = NULL;
  for (struct clause *member = storage + 1; member < construct->clauses + construct->count;
       member++) {
    if (!member->is_storage && !(member->type & MAP_MEMBER_OF))
      break;
    if (!member->site || !span_size(member->host) || !span_contains(storage->host, member->host)) {
      if (member->is_storage && !span_contains(storage->host, member->host))
        break;
      continue;
    }
    member->allocated = true;
    first = first ? first : member->site;
  }
  return first ? first : construct_runtime_site(construct, "pointer storage");
}

static void attribute_to_clause(struct construct *construct, const struct event *event) {
  const struct mapping *mapping = operation.mapping;
  if (mapping && span_size(mapping->host) &&
      (uintptr_t)event->host + mapping->distance != (uintptr_t)event->device_memory) {
    operation.site = construct_runtime_site(construct, "pointer attachment");
    return;
  }
  struct clause *clause = operation.clause = construct_match(construct, event);
  if (!clause) {
    bool pointer =
        event->bytes == sizeof(void *) &&
        (!mapping || mapping->site->origin != FROM_RUNTIME || event->kind != EVENT_UPLOAD);
    operation.site =
        construct_runtime_site(construct, !pointer                        ? "firstprivate variables"
                                          : event->kind == EVENT_ALLOCATE ? "pointer storage"
                                                                          : "pointer attachment");
    return;
  }
  if (event->kind == EVENT_ALLOCATE)
    clause->allocated = true;
  else
    clause->moved[event->kind == EVENT_UPLOAD ? UP : DOWN] = true;
  operation.site = clause->is_storage ? storage_site(construct, clause) : clause->site;
}

static void open_operation(struct construct *construct, const struct event *event) {
  operation.event = *event;
  operation.clause = NULL;
  operation.open = true;
  operation.mapping = event->device_memory ? mapping_at((uintptr_t)event->device_memory) : NULL;
  if (construct->kind == API_CALL || event->kind == EVENT_KERNEL)
    operation.site = construct_site(construct, event->device);
  else
    attribute_to_clause(construct, event);

  struct transfer transfer = transfer_of(construct);
  operation.compared =
      is_copy(event) && transfer.host && !clause_is_minor(operation.clause, event->bytes);
  if (event->kind == EVENT_KERNEL) {
    construct->launched = true;
    mappings_kernel_runs(event->device);
  }
  if (watcher && event->kind == EVENT_KERNEL)
    watcher->kernel_begins(construct);
  else if (watcher && event->kind == EVENT_ALLOCATE)
    watcher->allocating(event, operation.clause);
  else if (watcher && event->kind == EVENT_DOWNLOAD)
    watcher->downloading(&transfer);
}

void operations_enter(struct construct *construct) {
  construct->outer = current_construct;
  current_construct = construct;
  ledger->constructs++;
  if (watcher)
    watcher->construct_begins(construct);
}

void operations_leave(struct construct *construct) {
  close_operation(construct, true);
  if (watcher)
    watcher->construct_ends(construct);
  construct_close(construct);
  current_construct = construct->outer;
  books_unlock();
}

void operations_add_component(void *base, void *begin, int64_t size, int64_t type,
                              const char *name) {
  /* The open operation points at a clause, and the clauses may move. */
  close_operation(current_construct, false);
  construct_add_component(current_construct, base, begin, size, type, name);
  books_unlock();
}

void operations_hand_out(const void *device_address) {
  books_lock();
  struct mapping *mapping = mapping_at((uintptr_t)device_address);
  if (mapping)
    mapping->handed_out = true;
  if (watcher)
    watcher->address_escapes((uintptr_t)device_address);
  books_unlock();
}

static void enter_own(enum call_kind call, const char *function, const void *caller) {
  construct_init_call(&own_construct, call, function, caller);
  operations_enter(&own_construct);
}

static _Thread_local bool unannounced;

static void enter_unannounced(const struct event *event) {
  const void *destination = event->kind == EVENT_UPLOAD ? event->device_memory : event->host;
  const struct expected_call *call = expected_call_for(destination);
  unannounced = true;
  if (event->kind != EVENT_ALLOCATE && call->destination == destination && call->function)
    enter_own(call->call, call->function, call->caller);
  else
    enter_own(CALL_UNANNOUNCED,
              event->kind == EVENT_ALLOCATE ? "pinned or managed memory" : "asynchronous call",
              event->caller);
}

static bool is_timed(const struct event *event) {
  return event->kind != EVENT_ASSOCIATE && event->kind != EVENT_DISASSOCIATE &&
         event->kind != EVENT_IMAGE && event->device >= 0 && event->device < MAX_DEVICES;
}

static void begin(const struct event *event) {
  if (!books_open() || !is_timed(event))
    return;
  close_operation(current_construct, false);
  if (event->kind == EVENT_RELEASE) {
    operation.mapping = mapping_at((uintptr_t)event->device_memory);
    if (watcher && operation.mapping)
      watcher->releasing(operation.mapping);
    /* Another thread may get the same address as soon as it is free. */
    operation.site = operation.mapping ? mapping_remove(operation.mapping) : NULL;
  } else {
    if (!current_construct)
      enter_unannounced(event);
    open_operation(current_construct, event);
  }
  books_unlock();
  if (operation.open && operation.compared)
    contents_begin(&operation.contents, event,
                   operation.mapping ? operation.mapping->filled : true);
  operation.start = ticks_now();
}

static void end(const struct event *event) {
  if (!books_open())
    return;
  if (event->kind == EVENT_IMAGE) {
    books_lock();
    ledger->gpus |= (uint64_t)!recorder_is_host_device(event->device)
                    << event->device % MAX_DEVICES;
    if (watcher && event->host)
      watcher->image_loaded(event->device, event->host);
    books_unlock();
  } else if (event->kind == EVENT_RELEASE) {
    if (operation.site)
      __atomic_fetch_add(&operation.site->tally.release_ticks, ticks_now() - operation.start,
                         __ATOMIC_RELAXED);
  } else if (operation.open && is_timed(event)) {
    operation.event.device_memory = event->device_memory;
    bool done = event->kind == EVENT_ALLOCATE || recorder_is_host_device(event->device);
    if (done || unannounced) {
      close_operation(current_construct, done);
      books_unlock();
    }
    if (unannounced)
      operations_leave(&own_construct);
    unannounced = false;
  }
}

static void enter_library(struct library_call call) {
  if (library_depth++ > 0 || !books_open())
    return;
  books_lock();
  enter_own(CALL_LIBRARY, call.function, call.caller);
  books_unlock();
}

static void leave_library(void) {
  if (--library_depth == 0 && books_open())
    operations_leave(&own_construct);
}

const struct observer operations_observer = {begin, end, enter_library, leave_library};
