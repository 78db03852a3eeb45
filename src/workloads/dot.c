/* A reduction: much goes up and one number comes back. Integers make it exact in any order. */
#include "workloads/quad.h"

static uint64_t on_device(const struct operands *on) {
  const word *x = on->array[A], *y = on->array[B];
  size_t n = on->count;
  uint64_t *total = on->scalar;
  *total = 0;
  /* One atomic addition a team is faster than LLVM's reduction across teams. */
  // clang-format off
#pragma omp target teams map(to: x[0:n], y[0:n]) map(tofrom: total[0:1]) \
    num_teams(grid_reduction_teams(on->grid, n)) thread_limit(on->grid.threads)
  // clang-format on
  {
    uint64_t of_team = 0;
#pragma omp distribute parallel for reduction(+: of_team)
    for (size_t i = 0; i < n; i += 4) {
      quad xs = load(x, i, n), ys = load(y, i, n);
      for (int k = 0; k < 4; k++)
        of_team += (uint64_t)xs[k] * ys[k];
    }
#pragma omp atomic
    *total += of_team;
  }
  return *total;
}

static uint64_t on_host(const struct operands *on) {
  const word *x = on->array[A], *y = on->array[B];
  size_t n = on->count;
  uint64_t total = 0;
#pragma omp parallel for reduction(+: total) if (n > WORTH_THREADS)
  for (size_t i = 0; i < n; i++)
    total += (uint64_t)x[i] * y[i];
  return total;
}

const struct workload dot = {
    .name = "dot",
    .summary = "the sum of x[i] * y[i], a reduction",
    .array_names = {[A] = "x", [B] = "y"},
    .chunkable = true,
    .on_device = on_device,
    .on_host = on_host,
};
