// Clauses and directives that users add: a device, a scratch array, a region per step, a count on the device.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

struct state { int n; float *x, *v; };

static void push(struct state *s) {
#pragma omp target teams distribute parallel for map(to: s[0:1]) map(tofrom: s->x[0:s->n], s->v[0:s->n])
  for (int i = 0; i < s->n; i++) s->x[i] += s->v[i] + 1;
}

static void twice(float *x, int n) {
#pragma omp target teams distribute parallel for map(x[0:n])
  for (int i = 0; i < n; i++) x[i] = 2 * x[i] + 1;
}

static void repeat(void (*step)(float *, int), float *x, int n, int steps) {
  while (steps--) step(x, n);
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]), device = omp_get_default_device();
  float *a = calloc(n, 4), *b = calloc(n, 4), *c = calloc(n, 4), *d = calloc(n, 4), *e = calloc(n, 4);
  float *scratch = malloc(n * 4), *f = calloc(n, 4), *g = calloc(n, 4);
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for device(device) map(a[0:n])
    for (int i = 0; i < n; i++) a[i] += i;
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for if(n > 100) map(b[0:n])
    for (int i = 0; i < n; i++) b[i] += i;
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target data map(c[0:n]) map(to: scratch[0:n])
    {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++) scratch[i] = c[n - 1 - i];
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++) c[i] += scratch[i] + 1;
    }
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target enter data map(to: d[0:n])
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) d[i] += i;
#pragma omp target exit data map(from: d[0:n])
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(always, tofrom: f[0:n])
    for (int i = 0; i < n; i++) f[i] += i;
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(g[0:n])
    for (int i = 0; i < n; i++) g[i] += i;
  }
  repeat(twice, e, n, steps);
  struct state s = {n, calloc(n, 4), calloc(n, 4)};
  for (int t = 0; t < steps; t++) push(&s);
  printf("%g %g %g %g %g %g %g %g\n", a[1], b[1], c[1], d[1], e[1], f[1], g[1], s.x[1]);
}
