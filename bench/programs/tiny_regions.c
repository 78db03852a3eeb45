/* Many regions with three small maps, whose inputs change. Usage: tiny_regions REGIONS */
#include <stdio.h>
#include <stdlib.h>

enum { N = 64 };

int main(int argc, char **argv) {
  long regions = argc > 1 ? strtol(argv[1], NULL, 10) : 0, total = 0;
  int a[N], b[N], sum[N];
  for (long region = 0; region < regions; region++) {
    for (int i = 0; i < N; i++) {
      a[i] = (int)region + i;
      b[i] = (int)region * 3 - 2 * i;
    }
#pragma omp target map(to: a, b) map(from: sum)
    for (int i = 0; i < N; i++)
      sum[i] = a[i] + b[i];
    total += sum[region % N];
  }
  printf("%ld\n", total);
  return 0;
}
