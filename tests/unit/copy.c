#include "support.h"

#include "llvm/runtime/device.h"

#include <pthread.h>

/* Up into the middle of a device block and down again. The plain runtime checks the block. */
static bool round_trip(struct random *random, size_t bytes) {
  struct guarded source = guarded_new(random, bytes, 1, random_below(random, 4) == 0);
  struct guarded target = guarded_new(random, bytes, 1, random_below(random, 4) == 0);
  struct guarded mirror = guarded_new(random, bytes, 1, false);
  uint8_t *block = omp_target_alloc(mirror.bytes, device.number);
  uint8_t *middle = block + (mirror.data - mirror.block);
  bool fine = !device_copy(true, block, mirror.block, mirror.bytes, device.number) &&
              !mapwise_copy_to_device(middle, source.data, bytes, device.number) &&
              !mapwise_copy_from_device(target.data, middle, bytes, device.number) &&
              !device_copy(false, block, mirror.block, mirror.bytes, device.number);
  memcpy(target.expected, source.data, bytes);
  memcpy(mirror.expected, source.data, bytes);
  omp_target_free(block, device.number);
  fine &= guarded_finish(&source);
  fine &= guarded_finish(&target);
  return guarded_finish(&mirror) && fine;
}

static void copies_of_any_size_and_alignment_arrive_whole(void **state) {
  struct random random = {1};
  int threads = omp_get_max_threads();
  for (int i = 0; i < 120; i++) {
    omp_set_num_threads(1 + (int)random_below(&random, (uint64_t)threads + 1));
    assert_true(round_trip(&random, i == 0 ? 70 * MIB + 13 : random_size(&random, 12 * MIB)));
  }
  omp_set_num_threads(threads);
}

static void *copy_several(void *seed) {
  struct random random = {(uintptr_t)seed};
  bool fine = true;
  for (int i = 0; i < 6; i++)
    fine &= round_trip(&random, MIB + random_size(&random, 4 * MIB));
  return fine ? seed : NULL;
}

static void threads_copy_at_the_same_time(void **state) {
  pthread_t threads[4];
  for (uintptr_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, copy_several, (void *)(i + 1)), 0);
  int right = 0;
#pragma omp parallel num_threads(2) reduction(+: right)
  right += copy_several((void *)(uintptr_t)(10 + omp_get_thread_num())) != NULL;
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    void *result = NULL;
    pthread_join(threads[i], &result);
    right += result != NULL;
  }
  assert_int_equal(right, 6);
}

static void updates_move_exactly_the_mapped_bytes_asked_for(void **state) {
  enum { N = 1 << 20, FIRST = 1001, COUNT = N - 5000 };
  static int data[N];
  mapwise_meter meter;
  mapwise_counts counts;
#pragma omp target data map(to: data[10:N - 10])
  {
    for (int i = 0; i < N; i++)
      data[i] = i;
    assert_ok(mapwise_meter_start(&meter));
    assert_ok(mapwise_update_to(data + FIRST, COUNT * sizeof *data, device.number));
#pragma omp target teams distribute parallel for map(to: data[10:N - 10])
    for (int i = 10; i < N; i++)
      data[i] = -data[i] - 1;
    assert_ok(mapwise_update_from(data + FIRST, COUNT * sizeof *data, device.number));
    assert_ok(mapwise_meter_read(&meter, &counts));
    assert_int_equal(mapwise_update_to(data, 100, device.number), MAPWISE_NOT_MAPPED);
    assert_int_equal(mapwise_update_from(data + 10, sizeof data, device.number),
                     MAPWISE_NOT_MAPPED);
  }
  for (int i = 0; i < N; i++)
    assert_int_equal(data[i], i >= FIRST && i < FIRST + COUNT ? -i - 1 : i);
  assert_int_equal(counts.h2d_bytes, COUNT * sizeof *data);
  assert_int_equal(counts.d2h_bytes, COUNT * sizeof *data);
  assert_int_equal(counts.kernels, 1);
}

static void bad_arguments_are_named(void **state) {
  char byte = 0;
  void *memory = &byte;
  assert_int_equal(mapwise_copy_to_device(NULL, &byte, 1, device.number), MAPWISE_INVALID_ARGUMENT);
  assert_int_equal(mapwise_copy_to_device(&byte, &byte, 1, 99), MAPWISE_NO_DEVICE);
  assert_int_equal(mapwise_copy_from_device(&byte, &byte, 1, omp_get_initial_device()),
                   MAPWISE_NO_DEVICE);
  assert_int_equal(mapwise_pinned_alloc(&memory, SIZE_MAX, device.number),
                   MAPWISE_NO_PINNED_MEMORY);
  assert_null(memory);
  assert_int_equal(mapwise_pinned_free(&byte), MAPWISE_INVALID_ARGUMENT);
  assert_ok(mapwise_copy_to_device(NULL, NULL, 0, device.number));
}

int run_copy_tests(void) {
  const struct CMUnitTest copies[] = {
      cmocka_unit_test(copies_of_any_size_and_alignment_arrive_whole),
      cmocka_unit_test(threads_copy_at_the_same_time),
      cmocka_unit_test(updates_move_exactly_the_mapped_bytes_asked_for),
      cmocka_unit_test(bad_arguments_are_named)};
  return cmocka_run_group_tests(copies, NULL, NULL);
}
