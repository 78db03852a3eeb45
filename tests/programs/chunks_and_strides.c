/* Chunks that each map too much, a strided read, and a region whose inner maps repeat its range.
 * trace:
 * audit: oversized-range chunked, oversized-range strided, oversized-range nested,
 *        oversized-range nested
 */
#include <stdio.h>

enum { CHUNK = 100, N = 1000 };

int main(void) {
  static int chunked[N], strided[N], nested[N];
  long total = 0;
  for (int i = 0; i < N; i++)
    chunked[i] = strided[i] = nested[i] = i;
  for (int first = 0; first < N; first += CHUNK) {
#pragma omp target map(to: chunked[first:CHUNK]) map(tofrom: total)
    for (int i = first + 5; i < first + CHUNK - 15; i++)
      total += chunked[i];
  }
#pragma omp target map(to: strided[0:N]) map(tofrom: total)
  for (int i = 100; i < 500; i += 4)
    total += strided[i];
#pragma omp target data map(tofrom: nested[0:N])
  {
#pragma omp target map(tofrom: nested[0:N])
    for (int i = 200; i < 900; i++)
      nested[i] *= 2;
  }
  printf("%ld %d %d\n", total, nested[200], nested[900]);
  return 0;
}
