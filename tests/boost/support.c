#include "support.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

enum { GUARD = 256 };

struct test_driver boosted, direct;
typeof(stand_in_fail) *fail_call;
typeof(stand_in_allocated_bytes) *allocated_bytes;
struct boost_counts *counts;

static CUcontext contexts[2];

CUstream open_stream(int device) {
  CUstream stream;
  assert_cuda(boosted.cuCtxSetCurrent(contexts[device] ? contexts[device] : contexts[0]));
  assert_cuda(boosted.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

CUdeviceptr allocate(size_t bytes) {
  CUdeviceptr memory;
  assert_cuda(boosted.cuMemAlloc_v2(&memory, bytes));
  return memory;
}

/* A prime period, so that no misplaced piece or chunk looks right. */
void fill_randomly(struct random *random, uint8_t *data, size_t bytes) {
  size_t done = min_size(bytes, 1021);
  for (size_t i = 0; i < done; i++)
    data[i] = (uint8_t)random_below(random, 256);
  for (; done < bytes; done *= 2)
    memcpy(data + done, data, min_size(done, bytes - done));
}

void warm_up(CUstream stream) {
  const size_t sizes[] = {8, MIB, 8 * MIB};
  char *host = malloc(8 * MIB);
  CUdeviceptr memory;
  assert_cuda(direct.cuMemAlloc_v2(&memory, 8 * MIB));
  for (size_t i = 0; i < COUNT_OF(sizes); i++)
    for (uint64_t staged = counts->downloads.staged_copies, tries = 0;
         counts->downloads.staged_copies == staged && tries < 20; tries++)
      assert_cuda(boosted.cuMemcpyDtoHAsync_v2(host, memory, sizes[i], stream));
  assert_cuda(direct.cuMemFree_v2(memory));
  free(host);
}

CUresult round_trip(struct random *random, size_t bytes, CUstream stream) {
  size_t whole = bytes + 2 * (size_t)GUARD, at[3];
  for (size_t i = 0; i < COUNT_OF(at); i++)
    at[i] = random_below(random, 2) ? GUARD : random_below(random, 2 * (size_t)GUARD);
  uint8_t *source = malloc(whole), *target = malloc(whole), *expected = malloc(whole);
  fill_randomly(random, source, whole);
  memset(target, 0xa5, whole);
  memset(expected, 0xa5, whole);
  memcpy(expected + at[2], source + at[0], bytes);
  CUdeviceptr first = allocate(whole), second = allocate(whole);

  /* Nothing waits between these: the stream alone has to keep them in order. */
  assert_cuda(boosted.cuMemsetD8Async(first, 0xa5, whole, stream));
  CUresult result = boosted.cuMemcpyHtoDAsync_v2(first + at[1], source + at[0], bytes, stream);
  memset(source, 0, whole);
  assert_cuda(boosted.cuMemcpyDtoDAsync_v2(second, first, whole, stream));
  /* One byte more on each side shows an upload that wrote too much. */
  size_t more = at[1] && at[2];
  if (!result)
    result = boosted.cuMemcpyDtoHAsync_v2(target + at[2] - more, second + at[1] - more,
                                          bytes + 2 * more, stream);
  assert_true(result || memcmp(target, expected, whole) == 0);

  assert_cuda(boosted.cuMemFree_v2(first));
  assert_cuda(boosted.cuMemFree_v2(second));
  free(source);
  free(target);
  free(expected);
  return result;
}

static void wait_until_open(void *open) {
  while (!*(atomic_bool *)open)
    usleep(200);
}

void hold_stream(CUstream stream, atomic_bool *open) {
  assert_cuda(direct.cuLaunchHostFunc(stream, wait_until_open, open));
}

/* Under `mapwise boost --summary` the counts are that command's. */
static void map_counts(void) {
  char path[32];
  int file = memfd_create("counts", 0);
  (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  assert_int_equal(ftruncate(file, sizeof *counts) || setenv(BOOST_COUNTS_VARIABLE, path, false),
                   0);
  const char *chosen = getenv(BOOST_COUNTS_VARIABLE);
  counts =
      mmap(NULL, sizeof *counts, PROT_READ, MAP_SHARED, open(chosen ? chosen : path, O_RDONLY), 0);
}

#define FIND(name, ...) driver->name = (typeof(driver->name))dlsym(library, #name);

static void find_functions(struct test_driver *driver, void *library) {
  TEST_FUNCTIONS(FIND)
}

/* Usage: boost TEST */
int main(int argc, char **argv) {
  /* Threads assert too, and cmocka cannot jump out of them. */
  setenv("CMOCKA_TEST_ABORT", "1", true);
  map_counts();
  void *library = dlopen("libcuda.so", RTLD_LAZY | RTLD_GLOBAL);
  if (argc != 2 || !library || !dlsym(RTLD_DEFAULT, "mapwise_boost"))
    return 2;
  find_functions(&boosted, library);
  /* Naming the driver would make this a program with CUDA code of its own. */
  Dl_info driver;
  dladdr((void *)boosted.cuEventQuery, &driver);
  find_functions(&direct, dlopen(driver.dli_fname, RTLD_LAZY));
  fail_call = (typeof(fail_call))dlsym(library, "stand_in_fail");
  allocated_bytes = (typeof(allocated_bytes))dlsym(library, "stand_in_allocated_bytes");

  int devices = 0;
  if (boosted.cuInit(0) || boosted.cuDeviceGetCount(&devices))
    return 3;
  for (int i = 0; i < devices && i < (int)COUNT_OF(contexts); i++)
    assert_cuda(boosted.cuDevicePrimaryCtxRetain(&contexts[i], i));
  cmocka_set_test_filter(argv[1]);
  int failed =
      run_copy_tests() + run_failure_tests() + run_allocation_tests() + run_process_tests();
  dlclose(library);
  return failed != 0;
}
