// Ranges: a band of rows, a window with a halo, a loop that counts down, a stride and an inclusive end.
#include <stdio.h>
#include <stdlib.h>

static void window(const double *in, double *out, int n, int lo, int hi) {
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: out[0:n])
  for (int i = lo; i < hi; i++) out[i] = in[i - 1] + in[i + 1];
}

static double *filled(int n) {
  double *x = malloc(n * sizeof *x);
  for (int i = 0; i < n; i++) x[i] = i % 13;
  return x;
}

static double total(const double *x, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * (i % 5);
  return sum;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), lo = atoi(argv[2]), hi = atoi(argv[3]), width = 8;
  double *a = filled(n), *b = filled(n), *c = filled(n), *d = filled(n), *e = filled(n), *m = filled(n * width), *p = filled(n * lo), *q = filled(n);
  window(a, b, n, lo, hi);
#pragma omp target teams distribute parallel for map(c[0:n])
  for (int i = hi - 1; i >= lo; i--) c[i] *= 2;
#pragma omp target teams distribute parallel for map(d[0:n])
  for (int i = lo; i < hi; i += 2) d[i] *= 2;
#pragma omp target teams distribute parallel for map(e[0:n])
  for (int i = lo; i <= hi; ++i) e[i] = 2;
#pragma omp target teams distribute parallel for collapse(2) map(m[0:n * width])
  for (int y = lo; y < hi; y++)
    for (int x = 1; x < width - 1; x++) m[y * width + x] += 1;
#pragma omp target teams distribute parallel for collapse(2) map(p[0:n * lo])
  for (int y = lo; y < hi; y++)
    for (int x = 1; x < lo - 1; x++) p[y * lo + x] += p[y * lo];
#pragma omp target teams distribute parallel for map(q[0:n])
  for (int i = 0; i < n; i++)
    if (i < hi) q[i] += 1;
  printf("%g %g %g %g %g %g %g\n", total(b, n), total(c, n), total(d, n), total(e, n), total(m, n * width), total(p, n * lo), total(q, n));
}
