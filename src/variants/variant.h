/* A variant: one way for a job's data to reach the workload's loop and to come back.
 *
 * Three of them are the workload's own functions (maps.c). The others make the data present first,
 * so that the loop's map clauses copy nothing, and every copy is the variant's doing. */
#pragma once

#include "variants/job.h"

#include <mapwise/status.h>

/* The most device memory that a variant takes. */
enum footprint { WHOLE_ARRAYS, USED_RANGES, FEW_CHUNKS };

struct variant {
  const char *name, *summary;
  /* For `mapwise show`: the workload's function that the variant runs, whether a vector kernel
   * takes its place where there is one, and the file whose function `run` moves the data, if any.
   */
  const char *loop;
  bool prefers_vector_kernel;
  const char *file;
  enum footprint footprint;
  bool implicit_traffic; /* Data crosses the link without a copy that could be counted. */
  mapwise_status (*run)(struct job *job);
};

extern const struct variant *const variants[];
extern const size_t variant_count;
