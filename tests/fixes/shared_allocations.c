// Two fields in one allocation, rows behind a table of pointers, and buffers that are picked by parity.
#include <stdio.h>
#include <stdlib.h>

static void relax(int n, const double *in, double *out) {
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: out[0:n])
  for (int i = 1; i < n - 1; i++) out[i] = (in[i - 1] + in[i + 1]) / 2;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]);
  double *work = calloc(2 * n, sizeof *work), *u = work, *v = work + n;
  u[0] = v[0] = 64;
  for (int step = 0; step < steps; step++) {
    relax(n, u, v);
    relax(n, v, u);
  }
  printf("%g\n", u[1]);

  double *buffer[2] = {calloc(n, sizeof(double)), calloc(n, sizeof(double))};
  buffer[0][0] = buffer[1][0] = 32;
  for (int step = 0; step < steps; step++)
    relax(n, buffer[step % 2], buffer[(step + 1) % 2]);
  printf("%g\n", buffer[steps % 2][1]);

  double **rows = malloc(4 * sizeof *rows);
  rows[0] = calloc(4 * n, sizeof(double));
  for (int i = 1; i < 4; i++) rows[i] = rows[0] + i * n;
  double *flat = rows[0];
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(flat[0:4 * n])
    for (int i = 0; i < 4 * n; i++) flat[i] += i;
    if (argc > 3) rows[2][1] = step;
  }
  printf("%g\n", rows[2][1]);

  double *side[2];
  for (int k = 0; k < 2; k++) side[k] = calloc(n, sizeof(double));
  side[0][0] = side[1][0] = 16;
  for (int step = 0; step < steps; step++) {
    relax(n, side[0], side[1]);
    relax(n, side[1], side[0]);
  }
  printf("%g\n", side[0][1]);
}
