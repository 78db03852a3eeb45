/* Atomics, array and scalar reductions, tasks, private copies and a declare-target table.
 * trace:
 * audit:
 */
#include <stdio.h>

enum { N = 3000, BINS = 64 };

#pragma omp declare target
int offsets[BINS];
long counters[BINS];
#pragma omp end declare target

inline int bin_of(int value) {
  return value % BINS;
}

int main(void) {
  static int values[N];
  double weights[BINS];
  long sums[BINS];
  int factors[4] = {1, 2, 3, 4}, largest = 0, tasks = 0;
  for (int i = 0; i < N; i++)
    values[i] = i * 7;
  for (int b = 0; b < BINS; b++) {
    offsets[b] = b + 1;
    counters[b] = 5 + b;
    weights[b] = sums[b] = b;
  }
#pragma omp target update to(offsets, counters)
  // clang-format off
#pragma omp target teams distribute parallel for map(to: values) map(tofrom: weights) \
    reduction(+: sums[0:BINS]) reduction(max: largest) firstprivate(factors)
  // clang-format on
  for (int i = 0; i < N; i++) {
    int bin = bin_of(values[i]);
    sums[bin] += (long)offsets[bin] * factors[i % 4];
    largest = values[i] > largest ? values[i] : largest;
#pragma omp atomic
    weights[bin] += 0.5;
#pragma omp atomic
    counters[bin]++;
  }
#pragma omp target parallel map(tofrom: tasks)
#pragma omp single
  for (int i = 0; i < 20; i++) {
#pragma omp task
#pragma omp atomic
    tasks += i;
  }
#pragma omp target update from(counters)
  printf("%ld %g %ld %d %d\n", sums[3], weights[5], counters[7], largest, tasks);
  return 0;
}
