/* Copies between pageable memory and a device. A staged one keeps the driver's order: all its
 * transfers are in the program's stream, an upload returns once the host's bytes have been read,
 * and a download once they have been written. */
#pragma once

#include "inside/boost/cuda.h"

struct stream_copy {
  bool upload;
  char *host;
  CUdeviceptr device_memory;
  size_t bytes;
  CUstream stream;
};

/* Stages the copy if that is safe and pays, and otherwise leaves it to the driver. */
CUresult copy_in_stream(struct stream_copy request);

/* From now on a stream may hold host functions, which an upload has to wait for. */
void copies_expect_host_functions(void);
