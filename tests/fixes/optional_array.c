// One array exists only for some inputs, and a window of another may be empty.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = atoi(argv[1]), lo = atoi(argv[2]), hi = atoi(argv[3]), damped = atoi(argv[4]);
  int *in = malloc(n * sizeof *in), *out = calloc(n, sizeof *out), *damping = NULL;
  for (int i = 0; i < n; i++) in[i] = i % 9;
  if (damped) damping = calloc(n, sizeof *damping);
  for (int step = 0; step < 10; step++) {
#pragma omp target teams distribute parallel for map(in[0:n], out[0:n])
    for (int i = lo; i < hi; i++) out[i] += in[i - 1] + in[i + 1];
    if (damped) {
#pragma omp target teams distribute parallel for map(damping[0:n])
      for (int i = 0; i < n; i++) damping[i] += step;
    }
  }
  long total = 0;
  for (int i = 0; i < n; i++) total += out[i] + (damped ? damping[i] : 0);
  printf("%ld\n", total);
}
