/* Results that never come back, a download over newer values, and a second device left behind.
 * trace:
 * audit: stale-data dropped, stale-data overwritten, stale-data shared
 */
#include <stdio.h>

enum { N = 256 };

int main(void) {
  int dropped[N], overwritten[N], shared[N], total = 0;
  for (int i = 0; i < N; i++)
    dropped[i] = overwritten[i] = shared[i] = i;
#pragma omp target map(to: dropped)
  for (int i = 0; i < N; i++)
    dropped[i] *= 2;

#pragma omp target data map(tofrom: overwritten)
  {
#pragma omp target
    for (int i = 1; i < N; i++)
      overwritten[i] += 1;
    overwritten[0] = 99;
  }

#pragma omp target data device(1) map(to: shared)
  {
#pragma omp target device(0) map(tofrom: shared)
    for (int i = 0; i < N; i++)
      shared[i] += 5;
#pragma omp target device(1) map(tofrom: total)
    for (int i = 0; i < N; i++)
      total += shared[i];
  }
  printf("%d %d %d\n", dropped[9], overwritten[0], total);
  return 0;
}
