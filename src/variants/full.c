/* Every step maps whole arrays, whatever part of them it uses: the mistake that PWR015 names.
 * It is a bug too. `from` brings back all of `out`, and so overwrites the host's elements outside
 * the used range with device memory that nothing wrote. */
#include "variants/variant.h"

static mapwise_status run(struct job *job) {
  struct operands operands = job_operands(job);
  for (size_t step = 0; step < job->steps; step++) {
    struct array of[ROLE_COUNT];
    job_step_arrays(job, step, of);
    word *a = of[A].data, *b = of[B].data, *state = of[STATE].data, *out = of[OUT].data;

    // clang-format off
#pragma omp target data map(to: a[0:of[A].size], b[0:of[B].size]) \
    map(tofrom: state[0:of[STATE].size]) map(from: out[0:of[OUT].size])
    // clang-format on
    job_step(job, &operands, step);
  }
  return MAPWISE_OK;
}

const struct variant full = {
    .name = "full",
    .summary = "each step maps whole arrays",
    .directive = "each step: map(to: a[0:size]) map(from: out[0:size])",
    .footprint = WHOLE_ARRAYS,
    .run = run,
};
