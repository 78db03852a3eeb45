// Another build prints and changes the array between the kernels.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]);
  int *a = calloc(n, sizeof *a);
  for (int step = 0; step < steps; step++) {
#pragma omp target teams distribute parallel for map(a[0:n])
    for (int i = 0; i < n; i++) a[i] += i;
#ifdef VERIFY
    printf("%d\n", a[n - 1]);
    a[n - 1] = 5;
#endif
  }
#ifdef VERIFY
  printf("%d\n", a[n / 2]);
#endif
}
