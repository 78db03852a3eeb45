/* From pinned memory, where a GPU's copy ends long after the runtime reports it: `fixed` is sent
 * again unchanged, `state` goes back and forth, and `result` is new every time.
 * trace: duplicate-transfer fixed, round-trip state, repeated-allocation fixed,
 *        repeated-allocation state, repeated-allocation result
 * audit: duplicate-transfer fixed, round-trip state, repeated-allocation fixed,
 *        repeated-allocation state, repeated-allocation result
 */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void *llvm_omp_target_alloc_host(size_t bytes, int device);

int main(int argc, char **argv) {
  size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 100000;
  omp_set_default_device(omp_get_num_devices() - 1);
  int *fixed = llvm_omp_target_alloc_host(3 * n * sizeof *fixed, omp_get_default_device());
  int *state = fixed + n, *result = state + n;
  for (size_t i = 0; i < n; i++)
    fixed[i] = state[i] = result[i] = (int)i + 1;
  for (int step = 0; step < 6; step++) {
    // clang-format off
#pragma omp target teams distribute parallel for nowait map(to: fixed[0:n]) \
    map(tofrom: state[0:n]) map(from: result[0:n])
    // clang-format on
    for (size_t i = 0; i < n; i++)
      result[i] = -(state[i] += fixed[i]);
#pragma omp taskwait
  }
  printf("%d\n", result[n - 1]);
  return 0;
}
