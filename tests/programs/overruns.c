/* Far overruns in both directions, again and again, and a forgotten upload to an explicit buffer.
 * audit: out-of-range low, out-of-range high, uninitialized-read buffer,
 *        repeated-allocation low, repeated-allocation high
 * runs only under an audit
 */
#include <omp.h>
#include <stdio.h>

enum { N = 100000 };

int main(void) {
  static int low[N], high[N];
  long total = 0;
  for (int repeat = 0; repeat < 5; repeat++) {
    // clang-format off
#pragma omp target teams distribute parallel for map(from: low[0:10]) map(to: high[N - 10:10]) \
    reduction(+: total)
    // clang-format on
    for (int i = 0; i < N; i++) {
      low[i] = i + repeat;
      total += high[i];
    }
  }
  int *buffer = omp_target_alloc(64 * sizeof *buffer, 0);
#pragma omp target is_device_ptr(buffer) map(tofrom: total)
  total += buffer[3];
  omp_target_free(buffer, 0);
  printf("%d survived\n", low[9]);
  return 0;
}
