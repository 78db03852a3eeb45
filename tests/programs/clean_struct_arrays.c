/* A mapper over an array of structs, members mapped one by one, bit-fields, and explicit buffers.
 * trace:
 * audit:
 */
#include <omp.h>
#include <stdio.h>

enum { LISTS = 40, N = 64 };

struct list {
  int length;
  float *items;
};
#pragma omp declare mapper(struct list l) map(to: l) map(tofrom: l.items[0:l.length])

struct model {
  double unused[100], in[N], out[N];
};

struct flags {
  unsigned odd : 1, small : 1, value : 10;
};

int main(void) {
  static float storage[LISTS][N];
  static struct model model;
  struct list lists[LISTS];
  struct flags flags[N];
  for (int l = 0; l < LISTS; l++)
    lists[l] = (struct list){N, storage[l]};
  for (int i = 0; i < N; i++)
    model.in[i] = i;
#pragma omp target teams distribute map(tofrom: lists[0:LISTS])
  for (int l = 0; l < LISTS; l++)
    for (int i = 0; i < lists[l].length; i++)
      lists[l].items[i] += (float)(l + i + 1);
#pragma omp target map(to: model.in[0:N]) map(from: model.out[0:N])
  for (int i = 0; i < N; i++)
    model.out[i] = model.in[i] + 1;
#pragma omp target map(from: model.unused[10:N])
  for (int i = 0; i < N; i++)
    model.unused[10 + i] = i + 1;
  for (int i = 0; i < N; i++)
    flags[i] = (struct flags){0};
#pragma omp target map(tofrom: flags)
  for (unsigned i = 0; i < N; i++)
    flags[i].value = i + 1;

  double ones[N], twos[N];
  for (int i = 0; i < N; i++)
    twos[i] = 2 * (ones[i] = 1);
  int device = omp_get_default_device(), host = omp_get_initial_device();
  double *first = omp_target_alloc(sizeof model.in, device),
         *second = omp_target_alloc(sizeof model.in, device);
  omp_target_memcpy(first, ones, sizeof model.in, 0, 0, device, host);
  omp_target_memcpy_async(second, twos, sizeof model.in, 0, 0, device, host, 0, NULL);
#pragma omp taskwait
#pragma omp target is_device_ptr(first, second)
  for (int i = 0; i < N; i++)
    second[i] += first[i];
  omp_target_memcpy(model.in, second, sizeof model.in, 0, 0, host, device);
  omp_target_free(first, device);
  omp_target_free(second, device);
  printf("%g %g %g %u\n", storage[7][9], model.out[5], model.in[9] + model.unused[20],
         flags[3].value);
  return 0;
}
