/* A reduction over `n` elements from `first`: much goes up, and one number comes back.
 * Unsigned integers make the sum exact in any order. */
#include "workloads/workload.h"

/* Maps whole arrays, whatever part of them the loop reads. */
static uint64_t full(const uint32_t *x, const uint32_t *y, size_t size, size_t first, size_t n) {
  uint64_t total = 0;
#pragma omp target teams distribute parallel for reduction(+: total) \
    map(to: x[0:size], y[0:size]) map(tofrom: total)
  for (size_t i = first; i < first + n; i++)
    total += (uint64_t)x[i] * y[i];
  return total;
}

/* Maps only what the loop reads. */
static uint64_t minimal(const uint32_t *x, const uint32_t *y, size_t first, size_t n) {
  uint64_t total = 0;
#pragma omp target teams distribute parallel for reduction(+: total) \
    map(to: x[first:n], y[first:n]) map(tofrom: total)
  for (size_t i = first; i < first + n; i++)
    total += (uint64_t)x[i] * y[i];
  return total;
}

/* The arrays go up once. The region does not map `total`, so each step still brings it back. */
static uint64_t persistent(const uint32_t *x, const uint32_t *y, size_t first, size_t n,
                           size_t steps) {
  uint64_t sum_of_totals = 0;
#pragma omp target data map(to: x[first:n], y[first:n])
  for (size_t step = 0; step < steps; step++)
    sum_of_totals += minimal(x, y, first, n);
  return sum_of_totals;
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static uint64_t on_host(const uint32_t *x, const uint32_t *y, size_t first, size_t n) {
  uint64_t total = 0;
#pragma omp parallel for reduction(+: total) if (n > WORTH_THREADS)
  for (size_t i = first; i < first + n; i++)
    total += (uint64_t)x[i] * y[i];
  return total;
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  const uint32_t *x = on->array[A], *y = on->array[B];
  if (version == FULL)
    return full(x, y, on->size, on->first, on->count);
  if (version == MINIMAL)
    return minimal(x, y, on->first, on->count);
  if (version == PERSISTENT)
    return persistent(x, y, on->first, on->count, on->steps);
  return on_host(x, y, on->first, on->count);
}

const struct workload dot = {
    .name = "dot",
    .summary = "the sum of x[i] * y[i], a reduction",
    .array_names = {[A] = "x", [B] = "y"},
    .chunkable = true,
    .call = call,
};
