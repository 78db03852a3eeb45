#include "driver/device.h"

#include "base/basics.h"
#include "workloads/workload.h"
#include "llvm/runtime/device.h"
#include "llvm/runtime/recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

int device_default(void) {
  int preferred = omp_get_default_device(), count = omp_get_num_devices();
  if (preferred < count && *recorder_architecture(preferred) && !recorder_is_host_device(preferred))
    return preferred;
  for (int number = 0; number < count; number++)
    if (!recorder_is_host_device(number))
      return number;
  return 0;
}

static mapwise_status probe(int number) {
  mapwise_meter meter;
  mapwise_counts counts = {0};
  mapwise_status status = mapwise_meter_start(&meter);
  if (status)
    return status;
  int value = 1;
#pragma omp target device(number) map(tofrom: value)
  value++;
  status = mapwise_meter_read(&meter, &counts);
  if (!status && (value != 2 || counts.kernels == 0))
    return MAPWISE_NO_DEVICE;
  if (!status && (counts.h2d_bytes == 0 || counts.d2h_bytes == 0))
    return MAPWISE_NO_DEVICE_EVENTS;
  return status;
}

/* OpenMP knows a card's architecture only. The runtime has loaded CUDA's driver, and the probe has
 * made the card current, so the driver can tell its name. */
static void name_nvidia_card(struct device *device) {
  int (*current)(int *) = (int (*)(int *))dlsym(RTLD_DEFAULT, "cuCtxGetDevice");
  int (*name)(char *, int, int) = (int (*)(char *, int, int))dlsym(RTLD_DEFAULT, "cuDeviceGetName");
  int card = 0;
  if (current && name && current(&card) == 0)
    name(device->name, sizeof device->name, card);
}

mapwise_status device_open(int number, struct device *device) {
  mapwise_status status = device_check(number);
  if (!status)
    status = probe(number);
  if (status)
    return status;

  if (recorder_is_host_device(number)) {
    int cores = (int)min_size((size_t)omp_get_max_threads(), (size_t)omp_get_num_procs());
    *device = (struct device){number, "host", "host offload device", false,
                              .grid = {cores, cores, 1, WORTH_THREADS}};
    return MAPWISE_OK;
  }
  /* A GPU thread does one quad, except in a reduction. */
  int threads = 256;
  const char *architecture = recorder_architecture(number);
  bool nvidia = strncmp(architecture, "sm_", strlen("sm_")) == 0;
  *device = (struct device){number, nvidia ? "nvptx" : "amdgpu", .is_gpu = true,
                            .grid = {INT_MAX / 1024, 8192, threads, (size_t)threads * 4}};
  (void)snprintf(device->name, sizeof device->name, "%s", architecture);
  if (nvidia)
    name_nvidia_card(device);
  /* Boost's stand-in for CUDA's driver defines this, and is there only if the runtime has loaded
   * it. */
  device->boosted = nvidia && dlsym(RTLD_DEFAULT, "mapwise_boost");
  return MAPWISE_OK;
}

bool device_has_room(const struct device *device, size_t bytes) {
  void *memory = omp_target_alloc(max_size(bytes, 1), device->number);
  if (memory)
    omp_target_free(memory, device->number);
  return memory != NULL;
}
