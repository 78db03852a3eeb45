/* A kernel-bound five-point stencil on resident data. Usage: stencil SIDE SWEEPS */
#include <stdio.h>
#include <stdlib.h>

static void sweep(const double *from, double *to, long side) {
#pragma omp target teams distribute parallel for
  for (long row = 1; row < side - 1; row++)
    for (long i = row * side + 1; i < (row + 1) * side - 1; i++)
      to[i] = 0.2 * (from[i] + from[i - 1] + from[i + 1] + from[i - side] + from[i + side]);
}

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  long side = strtol(argv[1], NULL, 10), sweeps = strtol(argv[2], NULL, 10), n = side * side;
  double *u = malloc(2 * (size_t)n * sizeof *u), total = 0;
  if (!u)
    return 2;
  double *v = u + n;
  for (long i = 0; i < n; i++)
    u[i] = v[i] = (double)(i * 7919 % 101);
#pragma omp target data map(tofrom: u[0:n]) map(to: v[0:n])
  for (long step = 0; step < sweeps; step += 2) {
    sweep(u, v, side);
    sweep(v, u, side);
  }
  for (long i = 0; i < n; i++)
    total += u[i];
  printf("%.3f\n", total);
  free(u);
  return 0;
}
