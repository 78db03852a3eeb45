// Sizes that macros and constants give, and that another build changes.
#include <stdio.h>
#include <stdlib.h>

#ifndef LOG
#define LOG 10
#endif
#define N (1 << LOG)
#define HALF (N / 2)
#define FOR(i, end) for (int i = 0; i < (end); i++)
enum { ROWS = LOG * 4 };

static int whole[N], part[N], grid[ROWS][N], measured[N];

static void step(void) {
#pragma omp target teams distribute parallel for
  FOR(i, N) whole[i] += i;
#pragma omp target teams distribute parallel for
  FOR(i, HALF) part[i] += i;
#pragma omp target teams distribute parallel for
  FOR(i, ROWS / 2) grid[i][N - 1] += i;
#pragma omp target teams distribute parallel for
  for (unsigned i = 0; i < sizeof measured / sizeof *measured / 2; i++) measured[i] += i;
}

int main(int argc, char **argv) {
  for (int t = 0; t < atoi(argv[1]); t++) step();
  long sum = 0;
  FOR(i, N) sum += whole[i] + part[i] + measured[i] + grid[i % ROWS][N - 1];
  printf("%ld\n", sum);
}
