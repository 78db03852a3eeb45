/* Scales a block of `height` by `width` elements, from row `top` and column `left`, of a matrix
 * that is stored row by row. */
#include "workloads/workload.h"

#include "base/basics.h"

#include <math.h>

/* Maps the whole matrix, of `size` elements. */
static void full(float *matrix, size_t size, size_t columns, size_t top, size_t left, size_t height,
                 size_t width) {
#pragma omp target teams distribute parallel for collapse(2) map(tofrom: matrix[0:size])
  for (size_t row = top; row < top + height; row++)
    for (size_t column = left; column < left + width; column++)
      matrix[row * columns + column] = 0.5f * matrix[row * columns + column] + 1.0f;
}

/* Maps the rows of the block. A section is contiguous, so the columns on either side move too;
 * it takes a rectangular copy, as in the `explicit` variant, to leave them out. */
static void minimal(float *matrix, size_t columns, size_t top, size_t left, size_t height,
                    size_t width) {
#pragma omp target teams distribute parallel for collapse(2) \
    map(tofrom: matrix[top * columns:height * columns])
  for (size_t row = top; row < top + height; row++)
    for (size_t column = left; column < left + width; column++)
      matrix[row * columns + column] = 0.5f * matrix[row * columns + column] + 1.0f;
}

/* Those rows stay on the device from step to step. */
static void persistent(float *matrix, size_t columns, size_t top, size_t left, size_t height,
                       size_t width, size_t steps) {
#pragma omp target data map(tofrom: matrix[top * columns:height * columns])
  for (size_t step = 0; step < steps; step++)
    minimal(matrix, columns, top, left, height, width);
}

/* The rest is for the driver: the loop that results are checked against, and the way to call. */

static void on_host(float *matrix, size_t columns, size_t top, size_t left, size_t height,
                    size_t width) {
#pragma omp parallel for if (height * width > WORTH_THREADS)
  for (size_t row = top; row < top + height; row++)
    for (size_t column = left; column < left + width; column++)
      matrix[row * columns + column] = 0.5f * matrix[row * columns + column] + 1.0f;
}

static uint64_t call(enum loop_version version, const struct operands *on) {
  float *matrix = on->array[STATE];
  size_t columns = on->pitch, top = on->first / columns, left = on->first % columns;
  if (version == FULL)
    full(matrix, on->size, columns, top, left, on->count, on->width);
  else if (version == MINIMAL)
    minimal(matrix, columns, top, left, on->count, on->width);
  else if (version == PERSISTENT)
    persistent(matrix, columns, top, left, on->count, on->width, on->steps);
  else
    on_host(matrix, columns, top, left, on->count, on->width);
  return 0;
}

/* The matrix and the block are as square as `size` and `used` allow. The block's corner is element
 * `offset`, moved up and left as far as the block needs to fit. */
static struct used_block rectangle(const struct problem *problem) {
  if (problem->used == 0)
    return (struct used_block){.width = 1, .pitch = 1};
  size_t columns = (size_t)sqrt((double)problem->size), rows = problem->size / columns;
  size_t width = (size_t)sqrt((double)problem->used);
  size_t height = min_size(problem->used / width, rows);
  size_t top = min_size(problem->offset / columns, rows - height);
  size_t left = min_size(problem->offset % columns, columns - width);
  return (struct used_block){top * columns + left, height, width, .pitch = columns};
}

const struct workload tile = {
    .name = "tile",
    .summary = "scales a rectangular block of a float matrix in place",
    .array_names = {[STATE] = "matrix"},
    .floating = true,
    .chunkable = true,
    .block = rectangle,
    .call = call,
};
