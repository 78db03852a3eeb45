#include "llvm/runtime/recorder.h"

#include "base/basics.h"
#include "llvm/runtime/image_file.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define QUOTE(name) #name
#define NAME_OF(macro) QUOTE(macro)

static struct counters {
  _Atomic uint64_t h2d_bytes, d2h_bytes, h2d_transfers, d2h_transfers, allocations, kernels;
} totals, staged;

static char architectures[MAX_DEVICES][32];
static atomic_bool tool_started, device_seen;
static const struct event_callbacks *callbacks;
static _Thread_local int construct_device;

static void add(_Atomic uint64_t *total, uint64_t amount) {
  atomic_fetch_add_explicit(total, amount, memory_order_relaxed);
}

static void count(struct counters *counters, const struct event *event) {
  if (event->kind == EVENT_UPLOAD) {
    add(&counters->h2d_bytes, event->bytes);
    add(&counters->h2d_transfers, 1);
  } else if (event->kind == EVENT_DOWNLOAD) {
    add(&counters->d2h_bytes, event->bytes);
    add(&counters->d2h_transfers, 1);
  } else if (event->kind == EVENT_ALLOCATE && event->device_memory) {
    add(&counters->allocations, 1);
  } else if (event->kind == EVENT_KERNEL) {
    add(&counters->kernels, 1);
  }
}

static void record(ompt_scope_endpoint_t endpoint, const struct event *event) {
  if (callbacks && endpoint != ompt_scope_end)
    callbacks->begin(event);
  if (endpoint == ompt_scope_begin)
    return;
  count(&totals, event);
  if (callbacks)
    callbacks->end(event);
}

const char *recorder_architecture(int device) {
  return device >= 0 && device < MAX_DEVICES ? architectures[device] : "";
}

bool recorder_is_host_device(int device) {
  return strncmp(recorder_architecture(device), "generic", strlen("generic")) == 0;
}

static void on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *task, ompt_data_t *target,
                    ompt_id_t *id, ompt_target_data_op_t operation, void *source, int source_device,
                    void *destination, int destination_device, size_t bytes, const void *caller) {
  struct event event = {.device = destination_device,
                        .host = source,
                        .device_memory = destination,
                        .bytes = bytes,
                        .caller = caller};
  switch (operation) {
  case ompt_target_data_alloc:
  case ompt_target_data_alloc_async:
    event.kind = EVENT_ALLOCATE;
    break;
  case ompt_target_data_transfer_to_device:
  case ompt_target_data_transfer_to_device_async:
    event.kind = EVENT_UPLOAD;
    break;
  case ompt_target_data_transfer_from_device:
  case ompt_target_data_transfer_from_device_async:
    /* The runtime reports a copy between two devices as a download. */
    event.kind = *recorder_architecture(destination_device) ? EVENT_PEER_COPY : EVENT_DOWNLOAD;
    event.device = source_device;
    event.peer = destination_device;
    event.host = destination;
    event.device_memory = source;
    break;
  case ompt_target_data_delete:
  case ompt_target_data_delete_async:
    event = (struct event){
        .kind = EVENT_RELEASE, .device = source_device, .device_memory = source, .caller = caller};
    break;
  default:
    return;
  }
  record(endpoint, &event);
}

static void on_construct(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                         ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                         const void *caller) {
  construct_device = device;
}

static void on_kernel(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *id,
                      unsigned teams) {
  record(endpoint, &(struct event){.kind = EVENT_KERNEL, .device = construct_device});
}

static void on_device(int device, const char *architecture, ompt_device_t *handle,
                      ompt_function_lookup_t lookup, const char *documentation) {
  if (device >= 0 && device < MAX_DEVICES)
    (void)snprintf(architectures[device], sizeof architectures[device], "%s", architecture);
  device_seen = true;
}

static void on_image(int device, const char *name, int64_t offset, void *address_in_file,
                     size_t bytes, void *host, void *device_memory, uint64_t module) {
  const char *path = recorder_is_host_device(device) ? image_file_find_new() : NULL;
  record(ompt_scope_beginend,
         &(struct event){.kind = EVENT_IMAGE, .device = device, .host = (void *)path});
  if (path)
    unlink(path);
}

static int initialize(ompt_function_lookup_t lookup, int initial_device, ompt_data_t *data) {
  ompt_set_callback_t set = (ompt_set_callback_t)lookup("ompt_set_callback");
  set(ompt_callback_device_initialize, (ompt_callback_t)on_device);
  set(ompt_callback_device_load, (ompt_callback_t)on_image);
  set(ompt_callback_target_emi, (ompt_callback_t)on_construct);
  set(ompt_callback_target_submit_emi, (ompt_callback_t)on_kernel);
  set(ompt_callback_target_data_op_emi, (ompt_callback_t)on_data);
  tool_started = true;
  return 1;
}

static void finalize(ompt_data_t *data) {}

static ompt_start_tool_result_t *start_tool(void) {
  static ompt_start_tool_result_t tool = {.initialize = initialize, .finalize = finalize};
  return &tool;
}

static mapwise_status status(void) {
  if (tool_started)
    return device_seen ? MAPWISE_OK : MAPWISE_NO_DEVICE_EVENTS;
  const char *setting = getenv("OMP_TOOL");
  bool enabled = !setting || !*setting || strcasecmp(setting, "enabled") == 0;
  return enabled ? MAPWISE_OTHER_TOOL : MAPWISE_TOOLS_DISABLED;
}

static mapwise_counts counts_of(const struct counters *from) {
  return (mapwise_counts){from->h2d_bytes,     from->d2h_bytes,   from->h2d_transfers,
                          from->d2h_transfers, from->allocations, from->kernels};
}

static void read_counts(mapwise_counts *counts) {
  *counts = counts_of(&totals);
}

static void read_staged(mapwise_counts *counts) {
  *counts = counts_of(&staged);
}

static void count_staged(const struct event *event) {
  count(&staged, event);
  record(ompt_scope_beginend, event);
}

static void enter_library(struct library_call call) {
  if (callbacks && callbacks->enter_library)
    callbacks->enter_library(call);
}

static void leave_library(void) {
  if (callbacks && callbacks->leave_library)
    callbacks->leave_library();
}

const struct recorder own_recorder = {start_tool,  status,        read_counts,  count_staged,
                                      read_staged, enter_library, leave_library};

const struct recorder *active_recorder(void) {
  static const struct recorder *_Atomic active;
  if (!active) {
    const struct recorder *const *tracer =
        (const struct recorder *const *)dlsym(RTLD_DEFAULT, NAME_OF(TRACER_RECORDER));
    active = tracer ? *tracer : &own_recorder;
  }
  return active;
}

void recorder_subscribe(const struct event_callbacks *subscriber) {
  callbacks = subscriber;
}

/* The OpenMP runtime calls the first function of this name that it finds. A program that merely
 * uses libmapwise must not shut out a profiler that its user asked for. */
EXPORT ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  const char *requested = getenv("OMP_TOOL_LIBRARIES");
  return requested && *requested ? NULL : active_recorder()->start_tool();
}
