/* Host to device, device to device, and back: transfers with next to no work. */
#include "workloads/quad.h"

static uint64_t on_device(const struct operands *on) {
  const word *source = on->array[A];
  word *target = on->array[OUT];
  size_t n = on->count;
  // clang-format off
#pragma omp target teams distribute parallel for map(to: source[0:n]) map(from: target[0:n]) \
    num_teams(grid_teams(on->grid, n)) thread_limit(on->grid.threads)
  // clang-format on
  for (size_t i = 0; i < n; i += 4)
    store(target, i, n, load(source, i, n));
  return 0;
}

static uint64_t on_host(const struct operands *on) {
  const word *source = on->array[A];
  word *target = on->array[OUT];
  size_t n = on->count;
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = 0; i < n; i++)
    target[i] = source[i];
  return 0;
}

const struct workload copy = {
    .name = "copy",
    .summary = "host to device, device to device, and back",
    .array_names = {[A] = "source", [OUT] = "target"},
    .chunkable = true,
    .on_device = on_device,
    .on_host = on_host,
};
