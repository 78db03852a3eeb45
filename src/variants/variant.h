/* A variant: one way for a job's data to reach the workload's loop and to come back.
 *
 * The loop's own map clauses name exactly what it uses. A variant makes that data present first,
 * so those clauses copy nothing, and every copy is the variant's doing. */
#pragma once

#include "variants/job.h"

#include <mapwise/status.h>

/* The most device memory that a variant takes. */
enum footprint { WHOLE_ARRAYS, USED_RANGES, FEW_CHUNKS };

struct variant {
  const char *name, *summary;
  const char *directive; /* The line of code that makes the difference. */
  enum footprint footprint;
  bool implicit_traffic; /* Data crosses the link without a copy that could be counted. */
  mapwise_status (*run)(struct job *job);
};

extern const struct variant *const variants[];
extern const size_t variant_count;
