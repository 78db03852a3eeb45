/* A transfer-bound vector add, whose inputs change in every page.
 * Usage: large_regions REGIONS MIB [pinned] */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void *llvm_omp_target_alloc_host(size_t bytes, int device);

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  long regions = strtol(argv[1], NULL, 10), total = 0;
  size_t bytes = strtoul(argv[2], NULL, 10) << 20, n = bytes / sizeof(int);
  /* A GPU, where there is one, comes after the host offload devices. */
  omp_set_default_device(omp_get_num_devices() - 1);
  int *all = argc > 3 ? llvm_omp_target_alloc_host(3 * bytes, omp_get_default_device())
                      : malloc(3 * bytes);
  if (!all)
    return 2;
  int *a = all, *b = all + n, *sum = all + 2 * n;
  for (size_t i = 0; i < n; i++) {
    a[i] = (int)i;
    b[i] = (int)(i % 1000);
    sum[i] = 0;
  }

  double start = omp_get_wtime();
  for (long region = 0; region < regions; region++) {
    for (size_t i = 0; i < n; i += 1024) {
      a[i]++;
      b[i] += 2;
    }
#pragma omp target teams distribute parallel for map(to: a[0:n], b[0:n]) map(from: sum[0:n])
    for (size_t i = 0; i < n; i++)
      sum[i] = a[i] + b[i];
    total += sum[0] + sum[n - 1];
  }
  printf("%ld\nloop %f\n", total, omp_get_wtime() - start);
  if (argc == 3)
    free(all);
  return 0;
}
