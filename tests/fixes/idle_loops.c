// Sections that are valid only if their loops run, and only once a check in the loop has passed.
#include <stdio.h>
#include <stdlib.h>

static void add(long *x, int count) {
#pragma omp target teams distribute parallel for map(x[0:count])
  for (int i = 0; i < count; i++) x[i] += i;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), used = atoi(argv[2]), steps = atoi(argv[3]);
  long *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *c = calloc(n, sizeof *c), *d = calloc(n, sizeof *d);
  for (int step = 0; step < steps; step++)
    add(a, used);
  for (double time = 0; time < steps && used > 0; time += 1)
    add(b, used);
  if (steps == 0) free(c);
  for (int step = 0; step < steps; step++)
    add(c, n);
  printf("%ld %ld %ld\n", a[n - 1], b[n - 1], steps ? c[n - 1] : 0);
  for (int step = 0; step < 3; step++) {
    if (used > n) { puts("too many"); exit(0); }
    add(d, used);
  }
  printf("%ld\n", d[n - 1]);
}
