/* Rows of run-time length, a table of pointers, a declare-target pointer, and a stack array that a
 * kernel changes and whose place libc later writes to.
 * trace: duplicate-transfer matrix
 * audit: oversized-range matrix, oversized-range rows, oversized-range rows
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#pragma omp declare target
double *table;
#pragma omp end declare target

static void band(int n, int m, double matrix[n][m]) {
#pragma omp target teams distribute parallel for collapse(2) map(tofrom: matrix[0:n][0:m])
  for (int i = 2; i < 5; i++)
    for (int j = 0; j < m; j++)
      matrix[i][j] += table[j];
}

__attribute__((noinline)) static int use_as_scratch(void) {
  int scratch[2000], sum = 0;
  for (int i = 0; i < 2000; i++)
    scratch[i] = i;
#pragma omp target map(to: scratch) map(tofrom: sum)
  for (int i = 0; i < 2000; i++)
    sum += scratch[i] *= 3;
  return sum;
}

__attribute__((noinline)) static long read_the_clock(void) {
  struct timespec times[400];
  long sum = 0;
  for (int i = 0; i < 400; i++)
    if (clock_gettime(CLOCK_MONOTONIC, &times[i]) == 0)
      sum += times[i].tv_nsec;
  return sum;
}

int main(void) {
  static double values[10] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, cells[40][10];
  static int storage[8][64];
  int *rows[8];
  table = values;
#pragma omp target data map(to: table[0:10])
  band(40, 10, cells);

  for (int r = 0; r < 8; r++)
    rows[r] = storage[r];
#pragma omp target enter data map(to: rows[0:8])
  for (int r = 0; r < 8; r++) {
#pragma omp target enter data map(to: rows[r][0:64])
  }
#pragma omp target teams distribute
  for (int r = 0; r < 8; r++)
    for (int i = 0; i < 32; i++)
      rows[r][i] += i + 1;
  for (int r = 0; r < 8; r++) {
#pragma omp target exit data map(from: rows[r][0:64])
  }
#pragma omp target exit data map(delete: rows[0:8])

  int sum = use_as_scratch();
  printf("%g %d %d %d\n", cells[4][9], storage[3][1], sum, read_the_clock() > 0);
  return 0;
}
