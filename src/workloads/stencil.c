/* Jacobi sweeps over `n` cells from `first`. The cell at each end is a halo: its neighbour reads
 * it, so it must be mapped, and it keeps its value. The host reads each sweep's residual. */
#include "workloads/workload.h"

#include "base/basics.h"

#include <math.h>

static float relaxed(const float *u, size_t i) {
  return 0.25f * (u[i - 1] + u[i + 1]) + 0.5f * u[i];
}

/* A cell's change in fixed point, so that the residual is the same in any order of summing. */
static uint32_t change(float before, float after) {
  return (uint32_t)(fabsf(after - before) * 65536.0f);
}

/* Maps whole arrays. All of `next` comes back, also the cells that the sweep never wrote. */
static uint64_t full(const float *u, float *next, size_t size, size_t first, size_t n) {
  uint64_t residual = 0;
#pragma omp target teams distribute parallel for reduction(+: residual) \
    map(to: u[0:size]) map(from: next[0:size]) map(tofrom: residual)
  for (size_t i = first; i < first + n; i++) {
    next[i] = i == first || i == first + n - 1 ? u[i] : relaxed(u, i);
    residual += change(u[i], next[i]);
  }
  return residual;
}

/* Maps only the cells of the sweep, with their halo. */
static uint64_t minimal(const float *u, float *next, size_t first, size_t n) {
  uint64_t residual = 0;
#pragma omp target teams distribute parallel for reduction(+: residual) \
    map(to: u[first:n]) map(from: next[first:n]) map(tofrom: residual)
  for (size_t i = first; i < first + n; i++) {
    next[i] = i == first || i == first + n - 1 ? u[i] : relaxed(u, i);
    residual += change(u[i], next[i]);
  }
  return residual;
}

/* Each sweep reads what the last one wrote. They write `next` and `spare` in turn, ending with
 * `next`. The host never needs `spare`, so it is mapped with `alloc`, and never moves. */
static uint64_t persistent(const float *u, float *next, float *spare, size_t first, size_t n,
                           size_t steps) {
  size_t spare_cells = steps > 1 ? n : 0;
  const float *latest = u;
  uint64_t sum_of_residuals = 0;
#pragma omp target data map(to: u[first:n]) map(from: next[first:n]) \
    map(alloc: spare[first:spare_cells])
  for (size_t left = steps; left > 0; left--) {
    float *written = left % 2 ? next : spare;
    sum_of_residuals += minimal(latest, written, first, n);
    latest = written;
  }
  return sum_of_residuals;
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static uint64_t on_host(const float *u, float *next, size_t first, size_t n) {
  if (n == 0)
    return 0;
  size_t last = first + n - 1;
  next[first] = u[first];
  next[last] = u[last];
  uint64_t residual = 0;
#pragma omp parallel for reduction(+: residual) if (n > WORTH_THREADS)
  for (size_t i = first + 1; i < last; i++) {
    next[i] = relaxed(u, i);
    residual += change(u[i], next[i]);
  }
  return residual;
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  float *u = on->array[A], *next = on->array[OUT], *spare = on->array[SCRATCH];
  if (version == FULL)
    return full(u, next, on->size, on->first, on->count);
  if (version == MINIMAL)
    return minimal(u, next, on->first, on->count);
  if (version == PERSISTENT)
    return persistent(u, next, spare, on->first, on->count, on->steps);
  return on_host(u, next, on->first, on->count);
}

/* At an end of the array there is no halo, and the last used cell is the one that stays fixed. */
static struct used_block with_halo(const struct problem *problem) {
  size_t first = problem->offset - (problem->offset > 0);
  size_t end = min_size(problem->offset + problem->used + 1, problem->size);
  return (struct used_block){first, problem->used ? end - first : 0, 1, 1, .out_first = first};
}

const struct workload stencil = {
    .name = "stencil",
    .summary = "Jacobi sweeps with a halo, and a residual that the host reads after each",
    .array_names = {[A] = "u", [OUT] = "next", [SCRATCH] = "spare"},
    .floating = true,
    .block = with_halo,
    .call = call,
};
