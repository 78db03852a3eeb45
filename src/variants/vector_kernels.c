/* `mapwise show` finds a workload's kernel here by its name, WORKLOAD_kernel. */
#include "variants/vector_kernels.h"

#include "base/basics.h"
#include "variants/quad.h"

#include <string.h>

// clang-format off

static uint64_t vecadd_kernel(const struct operands *on, struct launch_grid grid,
                              uint64_t *scalar) {
  const word *a = on->array[A], *b = on->array[B];
  word *sum = on->array[OUT];
  size_t n = on->count;
#pragma omp target teams distribute parallel for map(to: a[0:n], b[0:n]) map(from: sum[0:n]) \
    num_teams(grid_teams(grid, n)) thread_limit(grid.threads)
  for (size_t i = 0; i < n; i += 4)
    store(sum, i, n, load(a, i, n) + load(b, i, n));
  return 0;
}

static uint64_t saxpy_kernel(const struct operands *on, struct launch_grid grid, uint64_t *scalar) {
  const float *x = on->array[A];
  float *y = on->array[STATE];
  size_t n = on->count;
#pragma omp target teams distribute parallel for map(to: x[0:n]) map(tofrom: y[0:n]) \
    num_teams(grid_teams(grid, n)) thread_limit(grid.threads)
  for (size_t i = 0; i < n; i += 4)
    store_floats(y, i, n, 0.5f * load_floats(x, i, n) + load_floats(y, i, n));
  return 0;
}

/* One atomic addition a team is faster than LLVM's reduction across teams. */
static uint64_t dot_kernel(const struct operands *on, struct launch_grid grid, uint64_t *total) {
  const word *x = on->array[A], *y = on->array[B];
  size_t n = on->count;
  *total = 0;
#pragma omp target teams map(to: x[0:n], y[0:n]) map(tofrom: total[0:1]) \
    num_teams(grid_reduction_teams(grid, n)) thread_limit(grid.threads)
  {
    uint64_t of_team = 0;
#pragma omp distribute parallel for reduction(+: of_team)
    for (size_t i = 0; i < n; i += 4) {
      quad xs = load(x, i, n), ys = load(y, i, n);
      for (int k = 0; k < 4; k++)
        of_team += (uint64_t)xs[k] * ys[k];
    }
#pragma omp atomic
    *total += of_team;
  }
  return *total;
}

static uint64_t copy_kernel(const struct operands *on, struct launch_grid grid, uint64_t *scalar) {
  const word *source = on->array[A];
  word *copied = on->array[OUT];
  size_t n = on->count;
#pragma omp target teams distribute parallel for map(to: source[0:n]) map(from: copied[0:n]) \
    num_teams(grid_teams(grid, n)) thread_limit(grid.threads)
  for (size_t i = 0; i < n; i += 4)
    store(copied, i, n, load(source, i, n));
  return 0;
}

/* Elements `i` to `i + 3` of the reversed array. */
static quad load_reversed(const word *in, size_t i, size_t n) {
  size_t left = n - i;
  if (left >= 4) {
    quad forward = load(in, left - 4, n);
    return (quad){forward[3], forward[2], forward[1], forward[0]};
  }
  return (quad){in[left - 1], left > 1 ? in[left - 2] : 0, left > 2 ? in[left - 3] : 0};
}

static uint64_t reverse_kernel(const struct operands *on, struct launch_grid grid,
                               uint64_t *scalar) {
  const word *in = on->array[A];
  word *out = on->array[OUT];
  size_t n = on->count;
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(from: out[0:n]) \
    num_teams(grid_teams(grid, n)) thread_limit(grid.threads)
  for (size_t i = 0; i < n; i += 4)
    store(out, i, n, load_reversed(in, i, n));
  return 0;
}

static uint64_t tile_kernel(const struct operands *on, struct launch_grid grid, uint64_t *scalar) {
  float *matrix = on->array[STATE];
  size_t height = on->count, width = on->width;
#pragma omp target teams distribute parallel for collapse(2) map(tofrom: matrix[0:height * width]) \
    num_teams(grid_teams(grid, height * (width + 3))) thread_limit(grid.threads)
  for (size_t row = 0; row < height; row++)
    for (size_t i = 0; i < width; i += 4) {
      float *line = matrix + row * width;
      store_floats(line, i, width, 0.5f * load_floats(line, i, width) + 1.0f);
    }
  return 0;
}

/* Relaxes cells `i` to `i + 3`. Returns how much they changed, in fixed point. */
static uint32_t sweep_quad(const float *u, float *next, size_t i, size_t n) {
  float_quad old = load_floats(u, i, n), new = old;
  float cells[] = {i > 0 ? u[i - 1] : 0, old[0], old[1], old[2], old[3], i + 4 < n ? u[i + 4] : 0};
  bool inner = i > 0 && i + 4 < n;
  uint32_t changed = 0;
  for (size_t k = 0; k < 4; k++) {
    if (inner || (i + k > 0 && i + k + 1 < n))
      new[k] = 0.25f * (cells[k] + cells[k + 2]) + 0.5f * cells[k + 1];
    changed += (uint32_t)(int32_t)(__builtin_fabsf(new[k] - old[k]) * 65536.0f);
  }
  store_floats(next, i, n, new);
  return changed;
}

static uint64_t stencil_kernel(const struct operands *on, struct launch_grid grid,
                               uint64_t *residual) {
  const float *u = on->array[A];
  float *next = on->array[OUT];
  size_t n = on->count;
  *residual = 0;
#pragma omp target data map(alloc: residual[0:1])
  {
#pragma omp target teams map(to: u[0:n]) map(from: next[0:n]) map(always, to: residual[0:1]) \
    num_teams(grid_reduction_teams(grid, n)) thread_limit(grid.threads)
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

// clang-format on

vector_kernel *vector_kernel_of(const struct workload *workload) {
  static const struct {
    const char *workload;
    vector_kernel *kernel;
  } kernels[] = {{"vecadd", vecadd_kernel},  {"saxpy", saxpy_kernel},     {"dot", dot_kernel},
                 {"copy", copy_kernel},      {"reverse", reverse_kernel}, {"tile", tile_kernel},
                 {"stencil", stencil_kernel}};
  for (size_t i = 0; i < COUNT_OF(kernels); i++)
    if (strcmp(kernels[i].workload, workload->name) == 0)
      return kernels[i].kernel;
  return NULL;
}
