#include "support.h"

#include "base/span.h"

#include <dlfcn.h>

static size_t free_bytes(const struct test_driver *driver) {
  size_t bytes, total;
  assert_cuda(driver->cuMemGetInfo_v2(&bytes, &total));
  return bytes;
}

/* It may take a moment, since boost looks at the device's free memory only now and then. */
static void keep_block(size_t bytes) {
  size_t before = free_bytes(&direct);
  for (int tries = 0; tries < 100; tries++) {
    assert_cuda(boosted.cuMemFree_v2(allocate(bytes)));
    if (free_bytes(&direct) <= before - bytes)
      return;
    usleep(20000);
  }
  fail_msg("no block was kept");
}

static void blocks_in_use_never_overlap_and_little_is_kept(void **state) {
  struct random random = {1};
  struct span live[40] = {0};
  open_stream(0);
  size_t at_start = free_bytes(&direct), in_use = 0;
  for (int i = 0; i < 500; i++) {
    struct span *block = &live[random_below(&random, COUNT_OF(live))];
    if (block->begin)
      assert_cuda(boosted.cuMemFree_v2(block->begin));
    in_use -= span_size(*block);
    *block = (struct span){0};
    size_t bytes = max_size(random_size(&random, 8 * MIB), 1);
    struct span fresh = span_of((void *)allocate(bytes), bytes);
    for (size_t j = 0; j < COUNT_OF(live); j++)
      assert_int_equal(span_size(span_overlap(fresh, live[j])), 0);
    assert_cuda(direct.cuMemsetD8Async(fresh.end - 1, 1, 1, NULL));
    in_use += span_size(*block = fresh);
    assert_true(at_start - free_bytes(&direct) <= 2 * in_use + at_start / 8);
  }
  assert_true(counts->reused_allocations > 100);
}

static void a_free_waits_for_the_device_and_the_next_user_finds_zeros(void **state) {
  static const char zeros[4 * MIB];
  static char host[sizeof zeros];
  CUstream first = open_stream(0), second = open_stream(0);
  CUdeviceptr memory = allocate(sizeof host);
  for (int i = 0; i < 20; i++)
    assert_cuda(boosted.cuMemsetD8Async(memory, 1, sizeof host, first));
  assert_cuda(boosted.cuMemFree_v2(memory));
  assert_cuda(direct.cuStreamQuery(first));
  assert_int_equal(allocate(sizeof host), memory);
  assert_cuda(boosted.cuMemcpyDtoHAsync_v2(host, memory, sizeof host, second));
  assert_true(memcmp(host, zeros, sizeof host) == 0);
  assert_int_equal(counts->reused_allocations, 1);
}

static void a_block_is_not_reused_on_another_device(void **state) {
  need_stand_in();
  open_stream(0);
  keep_block(MIB);
  open_stream(1);
  allocate(MIB);
  assert_int_equal(counts->reused_allocations, 0);
}

static void what_fitted_still_fits(void **state) {
  CUstream stream = open_stream(0);
  size_t all = free_bytes(&direct), kept = all / 16, large = all - kept / 2;
  keep_block(kept);
  assert_cuda(boosted.cuMemFree_v2(allocate(large)));
  CUdeviceptr memory;
  assert_int_equal(boosted.cuMemAlloc_v2(&memory, 2 * all), CUDA_ERROR_OUT_OF_MEMORY);
  keep_block(kept);
  assert_true(free_bytes(&boosted) > large);
  keep_block(kept);
  assert_cuda(boosted.cuMemAllocAsync(&memory, large, stream));
}

static void kept_memory_goes_back_by_itself(void **state) {
  open_stream(0);
  size_t all = free_bytes(&direct);
  keep_block(32 * MIB);
  for (int i = 0; i < 3000 && free_bytes(&direct) <= all - 32 * MIB; i++)
    usleep(10000);
  assert_true(free_bytes(&direct) > all - 32 * MIB);
}

static void a_rank_waits_for_memory_that_another_keeps(void **state) {
  need_stand_in();
  open_stream(0);
  setenv("OMPI_COMM_WORLD_RANK", "0", true);
  setenv("OMPI_COMM_WORLD_SIZE", "2", true);
  fail_call("cuMemAlloc_v2", 0, 4, CUDA_ERROR_OUT_OF_MEMORY);
  allocate(MIB);
}

/* The library is one that needs the driver, as cuBLAS or a GPU-aware MPI does. */
static void nothing_is_kept_beside_other_cuda_code(void **state) {
  open_stream(0);
  size_t all = free_bytes(&direct);
  keep_block(32 * MIB);
  assert_non_null(dlopen(getenv("OTHER_CUDA_CODE"), RTLD_LAZY));
  assert_true(free_bytes(&direct) > all - 32 * MIB);
  assert_cuda(boosted.cuMemFree_v2(allocate(16 * MIB)));
  assert_true(free_bytes(&direct) > all - 16 * MIB);
  assert_int_equal(counts->processes_with_other_cuda_code, 1);
}

static void bad_allocations_and_frees_get_the_drivers_answer(void **state) {
  open_stream(0);
  CUdeviceptr memory = allocate(MIB), other;
  assert_int_equal(boosted.cuMemAlloc_v2(&other, 0), CUDA_ERROR_INVALID_VALUE);
  assert_int_equal(boosted.cuMemFree_v2(memory + 512), CUDA_ERROR_INVALID_VALUE);
  assert_cuda(boosted.cuMemFree_v2(memory));
  assert_int_equal(boosted.cuMemFree_v2(memory), CUDA_ERROR_INVALID_VALUE);
  if (fail_call) {
    fail_call("cuCtxSynchronize", 0, 1000, CUDA_ERROR_NOT_SUPPORTED);
    assert_int_equal(boosted.cuMemFree_v2(allocate(MIB)), CUDA_ERROR_NOT_SUPPORTED);
  }
}

int run_allocation_tests(void) {
  const struct CMUnitTest allocations[] = {
      cmocka_unit_test(blocks_in_use_never_overlap_and_little_is_kept),
      cmocka_unit_test(a_free_waits_for_the_device_and_the_next_user_finds_zeros),
      cmocka_unit_test(a_block_is_not_reused_on_another_device),
      cmocka_unit_test(what_fitted_still_fits),
      cmocka_unit_test(kept_memory_goes_back_by_itself),
      cmocka_unit_test(a_rank_waits_for_memory_that_another_keeps),
      cmocka_unit_test(nothing_is_kept_beside_other_cuda_code),
      cmocka_unit_test(bad_allocations_and_frees_get_the_drivers_answer)};
  return cmocka_run_group_tests(allocations, NULL, NULL);
}
