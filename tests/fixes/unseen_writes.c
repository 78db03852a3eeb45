// A kernel within the host's loop that sets an array, and a count that only the device knows.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = atoi(argv[1]), rare = atoi(argv[2]), count = n / 2;
  long *a = malloc(n * sizeof *a), *b = calloc(n, sizeof *b);
  for (int i = 0; i < n; i++) {
    a[i] = 0;
    if (i == n - 1) {
#pragma omp target map(a[0:n])
      if (rare) a[0] = 7;
    }
  }
#pragma omp target enter data map(to: count)
#pragma omp target map(count)
  if (rare) count = n;
#pragma omp target teams distribute parallel for map(count, b[0:n])
  for (int i = 0; i < count; i++) b[i] += i;
#pragma omp target exit data map(release: count)
  for (int step = 0; step < 3; step++) {
#pragma omp target map(a[0:n])
    a[1] += step;
  }
  printf("%ld %ld %ld\n", a[0], a[1], b[n - 1]);
}
