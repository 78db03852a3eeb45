/* Writes `n` elements from `first` to the mirrored places of another array, so the two sections
 * differ. */
#include "workloads/workload.h"

/* Maps whole arrays. All of `out` comes back, also the elements that the loop never wrote. */
static void full(const int *in, int *out, size_t size, size_t first, size_t n) {
#pragma omp target teams distribute parallel for map(to: in[0:size]) map(from: out[0:size])
  for (size_t i = first; i < first + n; i++)
    out[size - 1 - i] = in[i];
}

/* Maps only what the loop uses. The section of `out` starts where the last iteration writes. */
static void minimal(const int *in, int *out, size_t size, size_t first, size_t n) {
#pragma omp target teams distribute parallel for \
    map(to: in[first:n]) map(from: out[size - first - n:n])
  for (size_t i = first; i < first + n; i++)
    out[size - 1 - i] = in[i];
}

/* Moves the data once for all steps. */
static void persistent(const int *in, int *out, size_t size, size_t first, size_t n, size_t steps) {
#pragma omp target data map(to: in[first:n]) map(from: out[size - first - n:n])
  for (size_t step = 0; step < steps; step++)
    minimal(in, out, size, first, n);
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static void on_host(const int *in, int *out, size_t size, size_t first, size_t n) {
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = first; i < first + n; i++)
    out[size - 1 - i] = in[i];
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  int *in = on->array[A], *out = on->array[OUT];
  if (version == FULL)
    full(in, out, on->size, on->first, on->count);
  else if (version == MINIMAL)
    minimal(in, out, on->size, on->first, on->count);
  else if (version == PERSISTENT)
    persistent(in, out, on->size, on->first, on->count, on->steps);
  else
    on_host(in, out, on->size, on->first, on->count);
  return 0;
}

static struct used_block mirrored(const struct problem *problem) {
  return (struct used_block){problem->offset, problem->used, 1, 1,
                             .out_first = problem->size - problem->offset - problem->used};
}

const struct workload reverse = {
    .name = "reverse",
    .summary = "out[size - 1 - i] = in[i] over many teams; the output range mirrors the input's",
    .array_names = {[A] = "in", [OUT] = "out"},
    .block = mirrored,
    .call = call,
};
