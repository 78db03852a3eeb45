/* Regions that map two arrays up and one down, in the ways that bench/boost.py times.
 * Usage: boost_regions BYTES REGIONS HOW, where HOW is one of:
 *   pageable   arrays from malloc
 *   unaligned  the same, each starting at another place in a cache line
 *   untouched  each region's result goes to memory that nothing has touched yet
 *   only-read  the same, but that memory is also the second input
 *   pinned     pinned arrays
 *   resident   the arrays stay on the device, so a region is only a kernel
 *   nowait     pinned arrays, in eight parts that overlap
 *   in-turn    between regions, all cores work on a loop of their own
 *   busy       all cores work on such loops, while one more thread runs the regions */
#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *llvm_omp_target_alloc_host(size_t bytes, int device);

typedef unsigned word;

static const char *how;
static size_t array_bytes, count, regions;
static word *first, *second, *result;
static unsigned long checksum;

static bool is(const char *name) {
  return strcmp(how, name) == 0;
}

static void add(const word *a, const word *b, word *sum, size_t n) {
#pragma omp target teams distribute parallel for map(to: a[0:n], b[0:n]) map(from: sum[0:n])
  for (size_t i = 0; i < n; i++)
    sum[i] = a[i] + b[i];
}

static void add_to(const word *a, word *sum, size_t n) {
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(tofrom: sum[0:n])
  for (size_t i = 0; i < n; i++)
    sum[i] += a[i];
}

static void add_in_parts(const word *a, const word *b, word *sum, size_t n) {
  for (size_t part = n / 8, start = 0; start < n; start += part) {
#pragma omp target teams distribute parallel for nowait map(to: a[start:part], b[start:part])                                        \
                                                                map(from: sum[start:part])
    for (size_t i = start; i < start + part; i++)
      sum[i] = a[i] + b[i];
  }
#pragma omp taskwait
}

/* About 2 ms on each core. */
static void work_on_host(void) {
#pragma omp parallel
  {
    volatile double x = 1;
    for (int i = 0; i < 500000; i++)
      x = x * 0.999 + 1;
  }
}

static void run_region(void) {
  bool fresh = is("untouched") || is("only-read");
  word *sum =
      fresh ? mmap(NULL, array_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            : result;
  first[0] = second[count - 1] = (word)checksum;
  if (is("nowait"))
    add_in_parts(first, second, sum, count);
  else if (is("only-read"))
    add_to(first, sum, count);
  else
    add(first, second, sum, count);
  checksum += sum[0] + sum[count / 2] + sum[count - 1];
  if (fresh)
    munmap(sum, array_bytes);
  if (is("in-turn"))
    work_on_host();
}

static void *run_regions(void *unused) {
  omp_set_default_device(omp_get_num_devices() - 1);
  for (size_t i = 0; i < regions; i++)
    run_region();
  return NULL;
}

static double time_regions(void) {
  run_region();
  double start = omp_get_wtime();
  pthread_t thread;
  if (is("busy") && pthread_create(&thread, NULL, run_regions, NULL) == 0) {
    for (int i = 0; i < 200; i++)
      work_on_host();
    pthread_join(thread, NULL);
  } else {
    run_regions(NULL);
  }
  return omp_get_wtime() - start;
}

static word *new_array(size_t skew) {
  size_t bytes = count * sizeof(word) + skew;
  char *memory = is("pinned") || is("nowait")
                     ? llvm_omp_target_alloc_host(bytes, omp_get_default_device())
                     : malloc(bytes);
  if (!memory)
    exit(2);
  word *array = (word *)(memory + (is("unaligned") ? skew : 0));
  for (size_t i = 0; i < count; i++)
    array[i] = (unsigned)(i + skew) * 0x9e3779b1U;
  return array;
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  array_bytes = strtoull(argv[1], NULL, 10);
  count = array_bytes / sizeof(word);
  regions = strtoull(argv[2], NULL, 10);
  how = argv[3];
  if (count < 8)
    return 2;
  /* A GPU, where there is one, comes after the host offload devices. */
  omp_set_default_device(omp_get_num_devices() - 1);
  first = new_array(4);
  second = new_array(12);
  result = new_array(28);

  double seconds = 0;
  word *a = first, *b = second, *sum = result;
#pragma omp target data if (is("resident")) map(to: a[0:count], b[0:count]) map(from: sum[0:count])
  seconds = time_regions();
  for (size_t i = 0; i < count; i++)
    checksum = checksum * 31 + result[i];
  printf("%lu\nloop %.9f\n", checksum, seconds);
  return 0;
}
