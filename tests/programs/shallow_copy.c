/* A struct is mapped, and what it points to is not.
 * trace:
 * audit: unmapped-access mesh.weights
 */
#include <stdio.h>

int main(void) {
  double weights[100], total = 0;
  struct {
    int count;
    double *weights;
  } mesh = {100, weights};
  for (int i = 0; i < 100; i++)
    weights[i] = i;
#pragma omp target teams distribute parallel for map(to: mesh) reduction(+: total)
  for (int i = 0; i < mesh.count; i++)
    total += mesh.weights[i];
  printf("%g\n", total);
  return 0;
}
