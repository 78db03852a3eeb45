/* Jacobi sweeps. The range includes a halo cell at each end, which keeps its value, and the host
 * reads the residual after every sweep. */
#include "workloads/quad.h"

#include "base/basics.h"

/* At an end of the array there is no halo, and the last used cell is the one that stays fixed. */
static struct block with_halo(const struct problem *problem) {
  size_t first = problem->offset - (problem->offset > 0);
  size_t end = min_size(problem->offset + problem->used + 1, problem->size);
  return (struct block){first, problem->used ? end - first : 0, 1, 1, .out_first = first};
}

static float relax(float left, float centre, float right) {
  return 0.25f * ((left + right) + 2.0f * centre);
}

/* A cell's change in fixed point, so that the residual is the same in any order of summing. */
static uint32_t change(float before, float after) {
  return (uint32_t)(int32_t)(__builtin_fabsf(after - before) * 65536.0f);
}

/* Cells `i` to `i + 3`. Returns how much they changed. */
static uint32_t sweep_quad(const float *u, float *next, size_t i, size_t n) {
  float_quad old = load_floats(u, i, n), new = old;
  float cells[] = {i > 0 ? u[i - 1] : 0, old[0], old[1], old[2], old[3], i + 4 < n ? u[i + 4] : 0};
  bool inner = i > 0 && i + 4 < n;
  uint32_t changed = 0;
  for (size_t k = 0; k < 4; k++) {
    if (inner || (i + k > 0 && i + k + 1 < n))
      new[k] = relax(cells[k], cells[k + 1], cells[k + 2]);
    changed += change(old[k], new[k]);
  }
  store_floats(next, i, n, new);
  return changed;
}

static uint64_t on_device(const struct operands *on) {
  const float *u = on->array[A];
  float *next = on->array[OUT];
  size_t n = on->count;
  uint64_t *residual = on->scalar;
  *residual = 0;
#pragma omp target data map(alloc: residual[0:1])
  {
    // clang-format off
#pragma omp target teams map(to: u[0:n]) map(from: next[0:n]) map(always, to: residual[0:1]) \
    num_teams(grid_reduction_teams(on->grid, n)) thread_limit(on->grid.threads)
    // clang-format on
    {
      uint64_t of_team = 0;
#pragma omp distribute parallel for reduction(+: of_team)
      for (size_t i = 0; i < n; i += 4)
        of_team += sweep_quad(u, next, i, n);
#pragma omp atomic
      *residual += of_team;
    }
#pragma omp target update from(residual[0:1])
  }
  return *residual;
}

static uint64_t on_host(const struct operands *on) {
  const float *u = on->array[A];
  float *next = on->array[OUT];
  size_t n = on->count;
  uint64_t residual = 0;
  if (n == 0)
    return 0;
  next[0] = u[0];
  next[n - 1] = u[n - 1];
#pragma omp parallel for reduction(+: residual) if (n > WORTH_THREADS)
  for (size_t i = 1; i < n - 1; i++) {
    next[i] = relax(u[i - 1], u[i], u[i + 1]);
    residual += change(u[i], next[i]);
  }
  return residual;
}

const struct workload stencil = {
    .name = "stencil",
    .summary = "Jacobi sweeps with a halo, and a residual that the host reads after each",
    .array_names = {[A] = "u", [OUT] = "next", [SCRATCH] = "spare"},
    .floating = true,
    .block = with_halo,
    .on_device = on_device,
    .on_host = on_host,
};
