/* out[size - 1 - i] = in[i]: the output range mirrors the input range, so the two maps differ. */
#include "workloads/quad.h"

static struct block mirrored(const struct problem *problem) {
  return (struct block){problem->offset, problem->used, 1, 1,
                        .out_first = problem->size - problem->offset - problem->used};
}

/* Elements `i` to `i + 3` of the reversed array. */
static quad load_reversed(const word *in, size_t i, size_t n) {
  size_t left = n - i;
  if (left >= 4) {
    quad forward = load(in, left - 4, n);
    return (quad){forward[3], forward[2], forward[1], forward[0]};
  }
  return (quad){in[left - 1], left > 1 ? in[left - 2] : 0, left > 2 ? in[left - 3] : 0};
}

static uint64_t on_device(const struct operands *on) {
  const word *in = on->array[A];
  word *out = on->array[OUT];
  size_t n = on->count;
  // clang-format off
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n]) \
    num_teams(grid_teams(on->grid, n)) thread_limit(on->grid.threads)
  // clang-format on
  for (size_t i = 0; i < n; i += 4)
    store(out, i, n, load_reversed(in, i, n));
  return 0;
}

static uint64_t on_host(const struct operands *on) {
  const word *in = on->array[A];
  word *out = on->array[OUT];
  size_t n = on->count;
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = 0; i < n; i++)
    out[n - 1 - i] = in[i];
  return 0;
}

const struct workload reverse = {
    .name = "reverse",
    .summary = "out[size - 1 - i] = in[i] over many teams; the output range mirrors the input's",
    .array_names = {[A] = "in", [OUT] = "out"},
    .block = mirrored,
    .on_device = on_device,
    .on_host = on_host,
};
