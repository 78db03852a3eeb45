// Three arrays take turns, so keeping all of them needs more memory than any kernel does.
#include <stdio.h>
#include <stdlib.h>

static void bump(double *x, int n) {
#pragma omp target teams distribute parallel for map(x[0:n])
  for (int i = 0; i < n; i++) x[i] += i;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]);
  double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b), *c = calloc(n, sizeof *c);
  for (int step = 0; step < steps; step++) {
    bump(a, n);
    bump(b, n);
    bump(c, n);
  }
  printf("%g\n", a[n - 1] + b[n - 1] + c[n - 1]);
}
