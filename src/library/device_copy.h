/* One copy between the host and an OpenMP device, staged where its plan says so. */
#pragma once

#include "library/plan.h"
#include "llvm/runtime/recorder.h"

struct copy_request {
  bool upload;
  struct rows host;
  char *device_memory;
  size_t bytes;
  int device;
  struct library_call call;
};

/* `pinned` has the plan's `pinned_bytes`. */
mapwise_status device_copy_as_planned(struct copy_request request, struct copy_plan plan,
                                      char *pinned);
