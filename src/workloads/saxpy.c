/* Updates `n` elements from `first` of `y` in place, so every step needs the result of the last. */
#include "workloads/workload.h"

/* Maps whole arrays. `y` goes both ways, so nothing is lost, but the unused part moves in vain. */
static void full(float alpha, const float *x, float *y, size_t size, size_t first, size_t n) {
#pragma omp target teams distribute parallel for map(to: x[0:size]) map(tofrom: y[0:size])
  for (size_t i = first; i < first + n; i++)
    y[i] = alpha * x[i] + y[i];
}

/* Maps only what the loop uses. `y` is read and written, so it is `tofrom`. */
static void minimal(float alpha, const float *x, float *y, size_t first, size_t n) {
#pragma omp target teams distribute parallel for map(to: x[first:n]) map(tofrom: y[first:n])
  for (size_t i = first; i < first + n; i++)
    y[i] = alpha * x[i] + y[i];
}

/* `y` stays on the device from step to step. The host's copy is outdated until the region ends. */
static void persistent(float alpha, const float *x, float *y, size_t first, size_t n,
                       size_t steps) {
#pragma omp target data map(to: x[first:n]) map(tofrom: y[first:n])
  for (size_t step = 0; step < steps; step++)
    minimal(alpha, x, y, first, n);
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static void on_host(float alpha, const float *x, float *y, size_t first, size_t n) {
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = first; i < first + n; i++)
    y[i] = alpha * x[i] + y[i];
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  /* A power of two, so that a fused multiply-add gives the same bits as the host. */
  float alpha = 0.5f, *x = on->array[A], *y = on->array[STATE];
  if (version == FULL)
    full(alpha, x, y, on->size, on->first, on->count);
  else if (version == MINIMAL)
    minimal(alpha, x, y, on->first, on->count);
  else if (version == PERSISTENT)
    persistent(alpha, x, y, on->first, on->count, on->steps);
  else
    on_host(alpha, x, y, on->first, on->count);
  return 0;
}

const struct workload saxpy = {
    .name = "saxpy",
    .summary = "y[i] = alpha * x[i] + y[i] in place, so every step feeds the next",
    .array_names = {[A] = "x", [STATE] = "y"},
    .floating = true,
    .chunkable = true,
    .call = call,
};
