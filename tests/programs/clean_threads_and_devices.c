/* Host threads that each drive a device, then a chain of nowait chunks.
 * trace:
 * audit:
 */
#include <omp.h>
#include <stdio.h>

enum { PARTS = 4, N = 2048 };

int main(void) {
  static double in[PARTS * N], middle[PARTS * N], out[PARTS * N];
  for (int i = 0; i < PARTS * N; i++)
    in[i] = i;
#pragma omp parallel for num_threads(PARTS)
  for (int part = 0; part < PARTS; part++) {
    // clang-format off
#pragma omp target teams distribute parallel for device(part % omp_get_num_devices()) \
    map(to: in[part * N:N]) map(from: middle[part * N:N])
    // clang-format on
    for (int i = part * N; i < (part + 1) * N; i++)
      middle[i] = 2 * in[i];
  }
  for (int i = 0; i < PARTS * N; i++)
    middle[i] += 1;
  for (int part = 0; part < PARTS; part++) {
    // clang-format off
#pragma omp target teams distribute parallel for nowait map(to: middle[part * N:N]) \
    map(from: out[part * N:N])
    // clang-format on
    for (int i = part * N; i < (part + 1) * N; i++)
      out[i] = middle[i] * 3;
  }
#pragma omp taskwait
  double total = 0;
  for (int i = 0; i < PARTS * N; i++)
    total += out[i];
  printf("%g\n", total);
  return 0;
}
