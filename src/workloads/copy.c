/* Copies `n` elements from `first` by way of the device: transfers with next to no work. */
#include "workloads/workload.h"

/* Maps whole arrays. All of `copied` comes back, also the elements that the loop never wrote. */
static void full(const int *source, int *copied, size_t size, size_t first, size_t n) {
#pragma omp target teams distribute parallel for map(to: source[0:size]) map(from: copied[0:size])
  for (size_t i = first; i < first + n; i++)
    copied[i] = source[i];
}

/* Maps only what the loop uses. */
static void minimal(const int *source, int *copied, size_t first, size_t n) {
#pragma omp target teams distribute parallel for map(to: source[first:n]) map(from: copied[first:n])
  for (size_t i = first; i < first + n; i++)
    copied[i] = source[i];
}

/* Moves the data once for all steps. */
static void persistent(const int *source, int *copied, size_t first, size_t n, size_t steps) {
#pragma omp target data map(to: source[first:n]) map(from: copied[first:n])
  for (size_t step = 0; step < steps; step++)
    minimal(source, copied, first, n);
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static void on_host(const int *source, int *copied, size_t first, size_t n) {
#pragma omp parallel for if (n > WORTH_THREADS)
  for (size_t i = first; i < first + n; i++)
    copied[i] = source[i];
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  int *source = on->array[A], *copied = on->array[OUT];
  if (version == FULL)
    full(source, copied, on->size, on->first, on->count);
  else if (version == MINIMAL)
    minimal(source, copied, on->first, on->count);
  else if (version == PERSISTENT)
    persistent(source, copied, on->first, on->count, on->steps);
  else
    on_host(source, copied, on->first, on->count);
  return 0;
}

const struct workload copy = {
    .name = "copy",
    .summary = "host to device, device to device, and back",
    .array_names = {[A] = "source", [OUT] = "copied"},
    .chunkable = true,
    .call = call,
};
