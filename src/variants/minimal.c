/* Every step maps only the range that it uses: the fix for PWR015.
 * A section is [first:count]. The second number is a length, not an upper bound. */
#include "variants/variant.h"

static mapwise_status run(struct job *job) {
  struct operands operands = job_operands(job);
  for (size_t step = 0; step < job->steps; step++) {
    struct array of[ROLE_COUNT];
    job_step_arrays(job, step, of);
    word *a = of[A].data, *b = of[B].data, *state = of[STATE].data, *out = of[OUT].data;

    // clang-format off
#pragma omp target data map(to: a[of[A].first:of[A].count], b[of[B].first:of[B].count]) \
    map(tofrom: state[of[STATE].first:of[STATE].count]) \
    map(from: out[of[OUT].first:of[OUT].count])
    // clang-format on
    job_step(job, &operands, step);
  }
  return MAPWISE_OK;
}

const struct variant minimal = {
    .name = "minimal",
    .summary = "each step maps only the range that it uses (PWR015)",
    .directive = "each step: map(to: a[first:count]) map(from: out[first:count])",
    .footprint = USED_RANGES,
    .run = run,
};
