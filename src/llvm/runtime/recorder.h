/* The one OMPT tool. It counts what the offload runtime does and passes it on as events. */
#pragma once

#include "llvm/event_kind.h"

#include <mapwise/meter.h>
#include <omp-tools.h>
#include <stdbool.h>
#include <stddef.h>

struct event {
  enum event_kind kind;
  int device, peer;
  void *host, *device_memory;
  size_t bytes;
  const void *caller;
};

/* One of libmapwise's public functions, and where the program called it. */
struct library_call {
  const char *function;
  const void *caller;
};
#define THIS_CALL ((struct library_call){__func__, __builtin_return_address(0)})

/* Called on the thread that the runtime works on, before and after each operation. */
struct event_callbacks {
  void (*begin)(const struct event *event);
  void (*end)(const struct event *event);
  void (*enter_library)(struct library_call call);
  void (*leave_library)(void);
};

/* A traced program that uses libmapwise holds two copies of this code, and the runtime takes one
 * tool. Both therefore work through this table, which is the tracer's if there is a tracer. */
struct recorder {
  ompt_start_tool_result_t *(*start_tool)(void);
  /* Whether events arrive. It can tell only once a device is in use. */
  mapwise_status (*status)(void);
  void (*read_counts)(mapwise_counts *counts);
  /* Records bytes that a kernel carried over the link itself, which the runtime cannot see. */
  void (*count_staged)(const struct event *event);
  /* The part of read_counts() that count_staged() recorded. */
  void (*read_staged)(mapwise_counts *counts);
  /* Until leave_library(), this thread's runtime calls are libmapwise's own. Calls nest. */
  void (*enter_library)(struct library_call call);
  void (*leave_library)(void);
};

/* The name under which the tracer exports its table. It changes whenever the table does. */
#define TRACER_RECORDER mapwise_tracer_recorder_2

extern const struct recorder own_recorder;
const struct recorder *active_recorder(void);

/* Sends this copy's events to `callbacks`, or to nobody. No construct may be running. */
void recorder_subscribe(const struct event_callbacks *callbacks);

enum { MAX_DEVICES = 64 };

/* The runtime's name for a device's architecture, such as "sm_90"; empty before its first use. */
const char *recorder_architecture(int device);
bool recorder_is_host_device(int device);
