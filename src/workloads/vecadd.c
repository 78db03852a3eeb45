/* The loop of Open Catalog check PWR015. */
#include "workloads/quad.h"

static uint64_t on_device(const struct operands *on) {
  const word *a = on->array[A], *b = on->array[B];
  word *sum = on->array[OUT];
  size_t n = on->count;
  // clang-format off
#pragma omp target teams distribute parallel for map(to: a[0:n], b[0:n]) map(from: sum[0:n]) \
    num_teams(grid_teams(on->grid, n)) thread_limit(on->grid.threads)
  // clang-format on
  for (size_t i = 0; i < n; i += 4)
    store(sum, i, n, load(a, i, n) + load(b, i, n));
  return 0;
}

static uint64_t on_host(const struct operands *on) {
  const word *a = on->array[A], *b = on->array[B];
  word *sum = on->array[OUT];
  size_t n = on->count;
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = 0; i < n; i++)
    sum[i] = a[i] + b[i];
  return 0;
}

const struct workload vecadd = {
    .name = "vecadd",
    .summary = "sum[i] = a[i] + b[i] on 32-bit integers",
    .array_names = {[A] = "a", [B] = "b", [OUT] = "sum"},
    .chunkable = true,
    .on_device = on_device,
    .on_host = on_host,
};
