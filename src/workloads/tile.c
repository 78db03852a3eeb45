/* Scales a rectangular block of a matrix in place. A map is one contiguous range, so it has to
 * carry whole rows; a rectangular copy carries the block alone. */
#include "workloads/quad.h"

#include "base/basics.h"

#include <math.h>

/* The matrix and the block are as square as `size` and `used` allow. The block's corner is element
 * `offset`, moved up and left as far as the block needs to fit. */
static struct block rectangle(const struct problem *problem) {
  if (problem->used == 0)
    return (struct block){.width = 1, .pitch = 1};
  size_t columns = (size_t)sqrt((double)problem->size), rows = problem->size / columns;
  size_t width = (size_t)sqrt((double)problem->used);
  size_t height = min_size(problem->used / width, rows);
  size_t top = min_size(problem->offset / columns, rows - height);
  size_t left = min_size(problem->offset % columns, columns - width);
  return (struct block){top * columns + left, height, width, .pitch = columns};
}

static uint64_t on_device(const struct operands *on) {
  float *matrix = on->array[STATE];
  size_t height = on->count, width = on->width, pitch = on->pitch;
  size_t extent = height ? (height - 1) * pitch + width : 0;
  // clang-format off
#pragma omp target teams distribute parallel for collapse(2) map(tofrom: matrix[0:extent]) \
    num_teams(grid_teams(on->grid, height * (width + 3))) thread_limit(on->grid.threads)
  // clang-format on
  for (size_t row = 0; row < height; row++)
    for (size_t i = 0; i < width; i += 4) {
      float *line = matrix + row * pitch;
      store_floats(line, i, width, 0.5f * load_floats(line, i, width) + 1.0f);
    }
  return 0;
}

static uint64_t on_host(const struct operands *on) {
  float *matrix = on->array[STATE];
  size_t height = on->count, width = on->width, pitch = on->pitch;
#pragma omp parallel for if (height * width > WORTH_THREADS)
  for (size_t row = 0; row < height; row++)
    for (size_t i = 0; i < width; i++)
      matrix[row * pitch + i] = 0.5f * matrix[row * pitch + i] + 1.0f;
  return 0;
}

const struct workload tile = {
    .name = "tile",
    .summary = "scales a rectangular block of a float matrix in place",
    .array_names = {[STATE] = "matrix"},
    .floating = true,
    .chunkable = true,
    .block = rectangle,
    .on_device = on_device,
    .on_host = on_host,
};
