/* The stages that data passes on its way through a device: gather into pinned memory, upload,
 * compute, download, scatter. Copies and streams are both flows, with some stages left out. */
#pragma once

#include "library/plan.h"
#include "transfer/staging.h"
#include "llvm/runtime/recorder.h"

#include <mapwise/stream.h>

/* One array of a flow. */
struct lane {
  struct rows rows;
  size_t element_size;
  mapwise_direction direction;
  bool staged; /* Passes through the pinned buffer. */
};

struct flow {
  const struct lane *lanes;
  size_t lane_count, elements;
  struct plan plan;
  int device;
  char *pinned;
  /* With a function, a row of slots like `pinned`. Without one, the whole of the only array. */
  char *device_memory;
  mapwise_chunk_function *function;
  void *context;
  struct library_call call;
};

/* The room for `elements` elements of an array in a buffer. */
size_t lane_bytes(const struct lane *lane, size_t elements);

/* Whether the device can copy the rows as they lie. */
bool rows_are_pinned(struct rows rows, size_t bytes);

mapwise_status flow_run(const struct flow *flow);

/* Copies `bytes` packed bytes of `rows` as `plan` says, through `pinned` if it stages. */
mapwise_status flow_copy(bool upload, char *device_memory, struct rows rows, size_t bytes,
                         int device, struct plan plan, char *pinned, struct library_call call);

/* Calls a chunk function with `device` as the default device. */
mapwise_status flow_call(mapwise_chunk_function *function, const mapwise_chunk *chunk,
                         void *context, int device);
