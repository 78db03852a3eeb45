/* A resident matrix whose edge rows the host exchanges, and a buffer that libc refills.
 * trace:
 * audit:
 */
#include <stdio.h>
#include <string.h>

enum { ROWS = 20, COLUMNS = 32 };

int main(void) {
  static double grid[ROWS][COLUMNS];
  char label[32], text[32] = "forty-two", copy[32];
  size_t length = 0;
  for (int i = 0; i < ROWS * COLUMNS; i++)
    grid[i / COLUMNS][i % COLUMNS] = i * i % 97;
#pragma omp target data map(tofrom: grid)
  for (int step = 0; step < 5; step++) {
#pragma omp target
    for (int r = 0; r < ROWS; r++)
      for (int c = 0; c < COLUMNS; c++)
        grid[r][c] = 0.5 * grid[r][c] + 0.25 * grid[(r + 1) % ROWS][c] + 1;
    if (step == 4)
      break;
#pragma omp target update from(grid[ROWS - 2:1])
    memcpy(grid[0], grid[ROWS - 2], sizeof grid[0]);
#pragma omp target update to(grid[0:1])
  }

#pragma omp target map(to: text[0:10]) map(alloc: label) map(from: copy[0:10], length)
  {
    strcpy(label, text);
    length = strlen(label);
    strncpy(copy, label, 10);
  }
  (void)snprintf(label, sizeof label, "%s, twice over", copy);
  printf("%g %zu %d\n", grid[3][3], length, label[2] + label[4] - label[6] / 2);
  return 0;
}
