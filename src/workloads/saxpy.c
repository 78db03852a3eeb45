/* An update in place: every step needs the result of the one before. */
#include "workloads/quad.h"

/* A power of two, so that a fused multiply-add gives the same bits as the host. */
static const float alpha = 0.5f;

static uint64_t on_device(const struct operands *on) {
  const float *x = on->array[A];
  float *y = on->array[STATE];
  size_t n = on->count;
  // clang-format off
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(tofrom: y[0:n]) \
    num_teams(grid_teams(on->grid, n)) thread_limit(on->grid.threads)
  // clang-format on
  for (size_t i = 0; i < n; i += 4)
    store_floats(y, i, n, alpha * load_floats(x, i, n) + load_floats(y, i, n));
  return 0;
}

static uint64_t on_host(const struct operands *on) {
  const float *x = on->array[A];
  float *y = on->array[STATE];
  size_t n = on->count;
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = 0; i < n; i++)
    y[i] = alpha * x[i] + y[i];
  return 0;
}

const struct workload saxpy = {
    .name = "saxpy",
    .summary = "y[i] = alpha * x[i] + y[i] in place, so every step feeds the next",
    .array_names = {[A] = "x", [STATE] = "y"},
    .floating = true,
    .chunkable = true,
    .on_device = on_device,
    .on_host = on_host,
};
