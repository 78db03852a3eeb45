/* The classic stages of an offload, for variants that manage memory by hand: allocate, copy in,
 * launch, copy out, free. The variants differ in the kind of memory. */
#pragma once

#include "variants/job.h"

#include <mapwise/status.h>

struct memory_operations {
  void *(*allocate)(size_t bytes, int device);
  void (*free)(void *memory, int device);
  mapwise_status no_memory;
  /* Copies the used block between a host array and a buffer that holds it packed. */
  mapwise_status (*copy)(const struct job *job, const struct host_array *array, word *buffer,
                         bool to_buffer);
};

mapwise_status run_in_buffers(struct job *job, const struct memory_operations *memory);

/* Runs all steps of the workload's `minimal` on memory that kernels can use as it is. That loop
 * maps `elements` elements of each array, which start at its entry in `sections`. */
mapwise_status run_in_place(struct job *job, struct operands operands, void *const *sections,
                            size_t elements);

/* A `copy` for buffers that the host can address. */
mapwise_status copy_on_host(const struct job *job, const struct host_array *array, word *buffer,
                            bool to_buffer);
