// Rows of variable length in a struct's array, a buffer that grows, a loop that ends by a value on the device.
#include <stdio.h>
#include <stdlib.h>

struct grid { int rows, columns; float *cells; };

static struct grid *grid_new(int rows, int columns) {
  struct grid *grid = malloc(sizeof *grid);
  if (!grid) return NULL;
  *grid = (struct grid){.columns = columns, .rows = rows, .cells = calloc(rows * columns, sizeof(float))};
  return grid;
}

static void warm(int rows, int columns, float cells[rows][columns], float *change) {
#pragma omp target teams distribute parallel for collapse(2) map(cells[0:rows][0:columns], change[0:1])
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      cells[y][x] += x + y;
      if (x + y == 1 && x) change[0] = cells[y][x];
    }
}

int main(int argc, char **argv) {
  struct grid *grid = grid_new(atoi(argv[1]), atoi(argv[2]));
  float change[1] = {0};
  int size = 100, *log = calloc(size, sizeof *log), rounds = 0;
  do {
    warm(grid->rows, grid->columns, (void *)grid->cells, change);
    if (++rounds == atoi(argv[3])) log = realloc(log, 2 * size * sizeof *log);
#pragma omp target map(log[0:size])
    log[rounds]++;
  } while (change[0] < 20);
  printf("%g %d\n", grid->cells[grid->rows * grid->columns - 1], log[3]);
}
