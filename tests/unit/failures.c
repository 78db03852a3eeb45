/* The link sends the runtime's allocation calls through here, to count them and to make them fail.
 */
#include "support.h"

void *__real_omp_target_alloc(size_t bytes, int number);
void *__real_llvm_omp_target_alloc_host(size_t bytes, int number);
void __real_omp_target_free(void *memory, int number);
void __real_llvm_omp_target_free_host(void *memory, int number);
typeof(__real_omp_target_alloc) __wrap_omp_target_alloc, __wrap_llvm_omp_target_alloc_host;
typeof(__real_omp_target_free) __wrap_omp_target_free, __wrap_llvm_omp_target_free_host;

static _Atomic long live, successes_left = -1;
static _Atomic size_t allocated_bytes, device_capacity = SIZE_MAX;

static void *allocate(typeof(__real_omp_target_alloc) *real, size_t bytes, int number) {
  if (successes_left == 0)
    return NULL;
  successes_left -= successes_left > 0;
  void *memory = real(bytes, number);
  live += memory != NULL;
  allocated_bytes += bytes;
  return memory;
}

void *__wrap_omp_target_alloc(size_t bytes, int number) {
  return bytes > device_capacity ? NULL : allocate(__real_omp_target_alloc, bytes, number);
}

void *__wrap_llvm_omp_target_alloc_host(size_t bytes, int number) {
  return allocate(__real_llvm_omp_target_alloc_host, bytes, number);
}

void __wrap_omp_target_free(void *memory, int number) {
  live -= memory != NULL;
  __real_omp_target_free(memory, number);
}

void __wrap_llvm_omp_target_free_host(void *memory, int number) {
  live--;
  __real_llvm_omp_target_free_host(memory, number);
}

static int increment(const mapwise_chunk *chunk, void *context) {
  uint8_t *data = chunk->data[0];
  size_t n = chunk->count;
#pragma omp target teams distribute parallel for map(tofrom: data[0:n])
  for (size_t i = 0; i < n; i++)
    data[i]++;
  return 0;
}

static mapwise_status stream_bytes(size_t bytes, mapwise_stream_options options) {
  struct random random = {3};
  struct guarded data = guarded_new(&random, bytes, 1, false);
  mapwise_release_buffers();
  long before = live;
  allocated_bytes = 0;
  mapwise_status status = mapwise_stream(&(mapwise_array){data.data, 1, MAPWISE_TOFROM}, 1, bytes,
                                         increment, NULL, device.number, &options);
  for (size_t i = 0; i < bytes && !status; i++)
    data.expected[i]++;
  mapwise_release_buffers();
  assert_true(guarded_finish(&data));
  assert_int_equal(live, before);
  return status;
}

static void a_failed_allocation_changes_and_leaks_nothing(void **state) {
  const mapwise_status expected[] = {MAPWISE_NO_PINNED_MEMORY, MAPWISE_NO_DEVICE_MEMORY,
                                     MAPWISE_OK};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    successes_left = (long)i;
    mapwise_status status = stream_bytes(16 * MIB, (mapwise_stream_options){.passes = 2});
    successes_left = -1;
    assert_int_equal(status, expected[i]);
  }
}

static void memory_stays_within_the_budget(void **state) {
  for (size_t budget = 64 * KIB; budget <= 16 * MIB; budget *= 16)
    for (size_t passes = 1; passes <= 9; passes *= 3) {
      assert_ok(stream_bytes(8 * MIB, (mapwise_stream_options){budget, .passes = passes}));
      assert_in_range(allocated_bytes, 1, budget);
    }
}

static void arrays_larger_than_the_device_are_streamed(void **state) {
  device_capacity = 40 * MIB;
  mapwise_status status = stream_bytes(100 * MIB, (mapwise_stream_options){.passes = 20});
  device_capacity = SIZE_MAX;
  assert_ok(status);
}

int run_failure_tests(void) {
  const struct CMUnitTest failures[] = {
      cmocka_unit_test(a_failed_allocation_changes_and_leaks_nothing),
      cmocka_unit_test(memory_stays_within_the_budget),
      cmocka_unit_test(arrays_larger_than_the_device_are_streamed)};
  return cmocka_run_group_tests(failures, NULL, NULL);
}
