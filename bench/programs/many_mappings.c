/* Many small arrays, all on the device at once, with a kernel on each. Usage: many_mappings COUNT
 */
#include <stdio.h>
#include <stdlib.h>

enum { N = 32 };

int main(int argc, char **argv) {
  long count = argc > 1 ? strtol(argv[1], NULL, 10) : 1, total = 0;
  int *all = malloc((size_t)count * N * sizeof *all);
  if (!all)
    return 2;
  for (int *row = all; row < all + count * N; row += N) {
    for (int i = 0; i < N; i++)
      row[i] = (int)(row - all) + i;
#pragma omp target enter data map(to: row[0:N])
  }
  for (int *row = all; row < all + count * N; row += N) {
#pragma omp target
    for (int i = 0; i < N; i++)
      row[i] += i + 1;
  }
  for (int *row = all; row < all + count * N; row += N) {
#pragma omp target exit data map(from: row[0:N])
    total += row[N - 1];
  }
  printf("%ld\n", total);
  free(all);
  return 0;
}
