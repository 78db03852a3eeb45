/* One data region with minimal ranges around all steps: the data moves once, however many steps
 * there are, and what only the device needs never moves at all. */
#include "variants/variant.h"

static mapwise_status run(struct job *job) {
  struct operands operands = job_operands(job);
  const struct array *of = job->arrays;
  word *a = of[A].data, *b = of[B].data, *state = of[STATE].data, *out = of[OUT].data;
  word *scratch = of[SCRATCH].data;

  // clang-format off
#pragma omp target data map(to: a[of[A].first:of[A].count], b[of[B].first:of[B].count]) \
    map(tofrom: state[of[STATE].first:of[STATE].count]) \
    map(from: out[of[OUT].first:of[OUT].count]) \
    map(alloc: scratch[of[SCRATCH].first:of[SCRATCH].count])
  // clang-format on
  for (size_t step = 0; step < job->steps; step++)
    job_step(job, &operands, step);
  return MAPWISE_OK;
}

const struct variant persistent = {
    .name = "persistent",
    .summary = "one target data region with minimal ranges around all steps",
    .directive = "once: target data map(to: a[first:count]) map(from: out[first:count])",
    .footprint = USED_RANGES,
    .run = run,
};
