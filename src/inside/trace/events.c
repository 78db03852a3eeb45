#include "inside/trace/events.h"

#include "base/basics.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/operations.h"
#include "inside/trace/subscriber.h"

/* For events that come outside any construct, and for libmapwise's calls. A library that is
 * opened late gets little thread-local storage, so this is allocated. */
static _Thread_local struct construct *own_construct;
static _Thread_local unsigned library_depth;
static _Thread_local bool unannounced;

static struct expected_call {
  const void *destination, *caller;
  const char *function;
  enum call_kind call;
} expected_calls[256];

static struct expected_call *expected_call_for(const void *destination) {
  return &expected_calls[(scramble((uintptr_t)destination) >> 32) % COUNT_OF(expected_calls)];
}

void events_expect(const void *destination, enum call_kind call, const char *function,
                   const void *caller) {
  tracer_lock();
  *expected_call_for(destination) = (struct expected_call){destination, caller, function, call};
  tracer_unlock();
}

static void enter_own(enum call_kind call, const char *function, const void *caller) {
  if (!own_construct)
    own_construct = allocate_forever(sizeof *own_construct);
  construct_init_call(own_construct, call, function, caller);
  operations_enter(own_construct);
}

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

static bool is_operation(const struct event *event) {
  return event->kind != EVENT_IMAGE && event->device >= 0 && event->device < MAX_DEVICES;
}

static void note_image(const struct event *event) {
  tracer_lock();
  ledger->gpus |= (uint64_t)!recorder_is_host_device(event->device) << event->device % MAX_DEVICES;
  tracer_unlock();
  if (subscriber && event->host)
    subscriber->image_loaded(event->device, event->host);
}

static void begin(const struct event *event) {
  if (!ledger_open() || !is_operation(event))
    return;
  if (!current_construct && event->kind != EVENT_RELEASE) {
    tracer_lock();
    enter_unannounced(event);
    tracer_unlock();
  }
  operation_begins(event);
}

static void end(const struct event *event) {
  if (!ledger_open())
    return;
  if (event->kind == EVENT_IMAGE)
    note_image(event);
  if (!is_operation(event))
    return;
  operation_ends(event, unannounced);
  if (unannounced)
    operations_leave(own_construct);
  unannounced = false;
}

static void enter_library(struct library_call call) {
  if (library_depth++ > 0 || !ledger_open())
    return;
  tracer_lock();
  enter_own(CALL_LIBRARY, call.function, call.caller);
  tracer_unlock();
}

static void leave_library(void) {
  if (--library_depth == 0 && ledger_open())
    operations_leave(own_construct);
}

const struct event_callbacks trace_callbacks = {begin, end, enter_library, leave_library};
