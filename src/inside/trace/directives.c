/* The runtime's entry points for directives.
 *
 * A `nowait` directive is already in a task of its own when it gets here. It is passed on as a
 * blocking one, so that its data has arrived when the call returns. */
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/operations.h"
#include "inside/trace/subscriber.h"
#include "inside/trace/tracing.h"
#include "llvm/runtime/entries.h"
#include "llvm/runtime/support.h"

#include <dlfcn.h>
#include <omp.h>

typedef void data_function(struct source_location *location, int64_t device, int32_t count,
                           void **bases, void **begins, int64_t *sizes, int64_t *types,
                           const char **names, void **mappers);

EXPORT data_function __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper,
    __tgt_target_data_update_mapper;
/* These take four more arguments, which the runtime ignores. */
EXPORT data_function __tgt_target_data_begin_nowait_mapper, __tgt_target_data_end_nowait_mapper,
    __tgt_target_data_update_nowait_mapper;
EXPORT int __tgt_target_kernel(struct source_location *location, int64_t device, int32_t teams,
                               int32_t threads, void *kernel, struct kernel_arguments *arguments);
EXPORT void __tgt_push_mapper_component(void *handle, void *base, void *begin, int64_t size,
                                        int64_t type, const char *name);
EXPORT void __tgt_register_lib(const struct offload_library *library);
EXPORT void __tgt_unregister_lib(const struct offload_library *library);

static typeof(omp_get_default_device) *get_default_device;
static typeof(omp_get_num_devices) *get_device_count;
static typeof(omp_target_is_present) *is_present;

static void enter(struct construct *construct, enum construct_kind kind,
                  const struct source_location *location, int64_t device, size_t count,
                  const struct map_arguments *maps, const void *caller, const void *kernel) {
  int number = device == -1 ? get_default_device() : (int)device;
  tracer_lock();
  construct_init_directive(construct, kind, location, number, count, maps, caller, kernel);
  operations_enter(construct);
  tracer_unlock();
}

/* With no device to run on, the runtime quietly leaves the work to the host. */
static void check_events_arrive(const struct construct *construct, bool fell_back) {
  mapwise_status status = active_recorder()->status();
  if (!status && !fell_back)
    return;
  int devices = get_device_count();
  if (devices == 0 || (fell_back && construct->key.device != devices))
    __atomic_fetch_add(&ledger->fallbacks, 1, __ATOMIC_RELAXED);
  else if (status)
    ledger->ompt_status = (int)status;
}

/* An APU's runtime may decide by itself to use host memory in place. A map then neither allocates
 * nor finds its data present, and no map on that device ever does. */
static void check_zero_copy(const struct construct *construct) {
  int device = construct->key.device;
  const void *host = construct->newly_present;
  if (host && !mappings_were_made(device) && *recorder_architecture(device) &&
      !is_present(host, device) && !mappings_were_made(device))
    ledger->shared_memory = true;
}

/* `use_device_ptr` hands a device address to host code, and from there to any library. */
static void note_returned_pointers(size_t count, const struct map_arguments *maps) {
  for (size_t i = 0; i < count; i++)
    if ((uint64_t)maps->types[i] & MAP_RETURN_POINTER)
      operations_hand_out(maps->bases[i]);
}

static void trace_data(data_function *original, enum construct_kind kind, const void *caller,
                       struct source_location *location, int64_t device, int32_t count,
                       struct map_arguments maps) {
  struct construct construct;
  bool traced = tracing() && is_supported(unsupported_maps(&maps, (size_t)count));
  if (traced)
    enter(&construct, kind, location, device, (size_t)count, &maps, caller, NULL);
  original(location, device, count, maps.bases, maps.begins, maps.sizes, maps.types, maps.names,
           maps.mappers);
  if (!traced)
    return;
  operations_leave(&construct);
  check_events_arrive(&construct, false);
  check_zero_copy(&construct);
  if (kind == ENTER_CONSTRUCT)
    note_returned_pointers((size_t)count, &maps);
}

#define DATA_ENTRY_POINT(name, blocking, kind)                                                     \
  void name(struct source_location *location, int64_t device, int32_t count, void **bases,         \
            void **begins, int64_t *sizes, int64_t *types, const char **names, void **mappers) {   \
    trace_data(ORIGINAL(blocking), kind, __builtin_return_address(0), location, device, count,     \
               (struct map_arguments){bases, begins, sizes, types, names, mappers});               \
  }

DATA_ENTRY_POINT(__tgt_target_data_begin_mapper, __tgt_target_data_begin_mapper, ENTER_CONSTRUCT)
DATA_ENTRY_POINT(__tgt_target_data_begin_nowait_mapper, __tgt_target_data_begin_mapper,
                 ENTER_CONSTRUCT)
DATA_ENTRY_POINT(__tgt_target_data_end_mapper, __tgt_target_data_end_mapper, EXIT_CONSTRUCT)
DATA_ENTRY_POINT(__tgt_target_data_end_nowait_mapper, __tgt_target_data_end_mapper, EXIT_CONSTRUCT)
DATA_ENTRY_POINT(__tgt_target_data_update_mapper, __tgt_target_data_update_mapper, UPDATE_CONSTRUCT)
DATA_ENTRY_POINT(__tgt_target_data_update_nowait_mapper, __tgt_target_data_update_mapper,
                 UPDATE_CONSTRUCT)

int __tgt_target_kernel(struct source_location *location, int64_t device, int32_t teams,
                        int32_t threads, void *kernel, struct kernel_arguments *arguments) {
  typeof(__tgt_target_kernel) *original = ORIGINAL(__tgt_target_kernel);
  if (!tracing() || !is_supported(unsupported_kernel(arguments)))
    return original(location, device, teams, threads, kernel, arguments);
  struct construct construct;
  enter(&construct, KERNEL_CONSTRUCT, location, device, arguments->count, &arguments->maps,
        __builtin_return_address(0), kernel);
  construct.teams = teams;
  construct.threads = threads;
  if (arguments->version >= 2)
    arguments->flags &= ~(uint64_t)KERNEL_NOWAIT;
  int failed = original(location, device, teams, threads, kernel, arguments);
  operations_leave(&construct);
  check_events_arrive(&construct, failed);
  if (!failed)
    check_zero_copy(&construct);
  return failed;
}

void __tgt_push_mapper_component(void *handle, void *base, void *begin, int64_t size, int64_t type,
                                 const char *name) {
  if (current_construct && tracing() && is_supported(unsupported_map_type((uint64_t)type)) &&
      !((uint64_t)type & MAP_ATTACH))
    operations_add_component(base, begin, size, type, name);
  ORIGINAL(__tgt_push_mapper_component)(handle, base, begin, size, type, name);
}

void __tgt_register_lib(const struct offload_library *library) {
  if (tracing() && is_supported(unsupported_library(library, find_original(__func__, library)))) {
    /* Loads the stand-in that the runtime needs for OMPT, from the tracer's own folder. */
    if (!dlopen("libomp.so", RTLD_LAZY | RTLD_NOLOAD))
      dlopen("libomp-alias.so", RTLD_LAZY);
    get_default_device =
        (typeof(get_default_device))find_original("omp_get_default_device", library);
    get_device_count = (typeof(get_device_count))find_original("omp_get_num_devices", library);
    is_present = (typeof(is_present))find_original("omp_target_is_present", library);
    tracer_lock();
    ledger->has_device_code = true;
    sites_add_library(library);
    struct offload_entry entry;
    for (size_t i = 0; offload_entry_read(library, i, &entry); i++)
      ledger->shared_memory |= entry.flags == ENTRY_REQUIRES && entry.data & REQUIRES_SHARED_MEMORY;
    if (subscriber)
      subscriber->library_loaded(library);
    tracer_unlock();
  }
  ORIGINAL(__tgt_register_lib)(library);
}

void __tgt_unregister_lib(const struct offload_library *library) {
  /* A signal handler that calls exit() gets here, whatever it has interrupted. */
  if (tracing()) {
    tracer_lock();
    sites_remove_library(library);
    tracer_unlock();
  }
  ORIGINAL(__tgt_unregister_lib)(library);
}
