/* Adds `n` elements from `first` of two arrays that have `size` elements each.
 * This is the loop of Open Catalog check PWR015. */
#include "workloads/workload.h"

/* Maps whole arrays, whatever part of them the loop uses. That is slow, and it is a bug too: all of
 * `sum` comes back, so device memory that nothing wrote replaces the host's other elements. */
static void full(const int *a, const int *b, int *sum, size_t size, size_t first, size_t n) {
#pragma omp target teams distribute parallel for \
    map(to: a[0:size], b[0:size]) map(from: sum[0:size])
  for (size_t i = first; i < first + n; i++)
    sum[i] = a[i] + b[i];
}

/* Maps only what the loop uses. A section is [first:length], not [first:last]. */
static void minimal(const int *a, const int *b, int *sum, size_t first, size_t n) {
#pragma omp target teams distribute parallel for \
    map(to: a[first:n], b[first:n]) map(from: sum[first:n])
  for (size_t i = first; i < first + n; i++)
    sum[i] = a[i] + b[i];
}

/* Moves the data once for all steps. Inside the region it is present on the device already, so the
 * map clauses of minimal() copy nothing. */
static void persistent(const int *a, const int *b, int *sum, size_t first, size_t n, size_t steps) {
#pragma omp target data map(to: a[first:n], b[first:n]) map(from: sum[first:n])
  for (size_t step = 0; step < steps; step++)
    minimal(a, b, sum, first, n);
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static void on_host(const int *a, const int *b, int *sum, size_t first, size_t n) {
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = first; i < first + n; i++)
    sum[i] = a[i] + b[i];
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  int *a = on->array[A], *b = on->array[B], *sum = on->array[OUT];
  if (version == FULL)
    full(a, b, sum, on->size, on->first, on->count);
  else if (version == MINIMAL)
    minimal(a, b, sum, on->first, on->count);
  else if (version == PERSISTENT)
    persistent(a, b, sum, on->first, on->count, on->steps);
  else
    on_host(a, b, sum, on->first, on->count);
  return 0;
}

const struct workload vecadd = {
    .name = "vecadd",
    .summary = "sum[i] = a[i] + b[i] on 32-bit integers",
    .array_names = {[A] = "a", [B] = "b", [OUT] = "sum"},
    .chunkable = true,
    .call = call,
};
