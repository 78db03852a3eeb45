/* One upload is overwritten, and one unmapped, before any kernel runs; one buffer is never freed.
 * trace: wrong-direction early, wrong-direction idle, never-unmapped
 * audit: wrong-direction early, unused-variable idle, never-unmapped
 */
#include <omp.h>
#include <stdio.h>

enum { N = 512 };

int main(void) {
  int early[N], idle[N], total = 0;
  for (int i = 0; i < N; i++)
    early[i] = idle[i] = -i;
#pragma omp target enter data map(to: early, idle)
#pragma omp target exit data map(delete: idle)
  for (int i = 0; i < N; i++)
    early[i] = i + 1;
#pragma omp target update to(early)
#pragma omp target map(tofrom: total)
  for (int i = 0; i < N; i++)
    total += early[i];
#pragma omp target exit data map(release: early)
  printf("%d %d\n", total, omp_target_alloc(4096, 0) != NULL);
  return 0;
}
