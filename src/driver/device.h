/* The offload devices, and whether one can be measured. */
#pragma once

#include "variants/launch_grid.h"

#include <mapwise/status.h>
#include <stdbool.h>

struct device {
  int number;
  const char *kind; /* "host", "nvptx" or "amdgpu". */
  char name[128];
  bool is_gpu;
  bool boosted; /* `mapwise boost` stands in front of its driver. */
  struct launch_grid grid;
};

/* A GPU if there is one. The meter must work. */
int device_default(void);

/* Proves with a small transfer that the device runs kernels and that the meter sees them. */
mapwise_status device_open(int number, struct device *device);

/* Whether the device can allocate this much now. */
bool device_has_room(const struct device *device, size_t bytes);
