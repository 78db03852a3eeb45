#include "support.h"

#include <pthread.h>
#include <sys/mman.h>

static void copies_of_any_size_and_alignment_arrive_whole(void **state) {
  struct random random = {1};
  CUstream stream = open_stream(0);
  warm_up(stream);
  assert_cuda(round_trip(&random, 41 * MIB + 13, stream));
  for (int i = 0; i < (fail_call ? 150 : 1500); i++)
    assert_cuda(round_trip(&random, random_size(&random, 6 * MIB), stream));
  assert_true(counts->uploads.staged_bytes > counts->uploads.bytes / 10 * 9);
  assert_true(counts->downloads.staged_copies > 100);
}

static void *copy_several(void *seed) {
  struct random random = {(uintptr_t)seed};
  int device = (int)random.state % 2;
  CUstream streams[] = {open_stream(device), open_stream(device)};
  warm_up(streams[0]);
  for (int i = 0; i < (fail_call ? 25 : 250); i++)
    assert_cuda(
        round_trip(&random, random_size(&random, 3 * MIB), streams[random_below(&random, 2)]));
  return NULL;
}

static void threads_copy_on_several_streams_and_devices(void **state) {
  pthread_t threads[5];
  for (uintptr_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, copy_several, (void *)i), 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    pthread_join(threads[i], NULL);
  assert_true(counts->uploads.staged_copies > 10);
}

static void *open_later(void *open) {
  usleep(30000);
  *(atomic_bool *)open = true;
  return NULL;
}

/* There are more uploads than slots, and the stream stands still for a while. */
static void uploads_behind_slow_work_keep_their_own_bytes(void **state) {
  const size_t parts = 30, part = 300 * KIB;
  struct random random = {2};
  CUstream stream = open_stream(0);
  warm_up(stream);
  uint8_t *expected = malloc(parts * part), *host = malloc(parts * part);
  fill_randomly(&random, expected, parts * part);
  CUdeviceptr memory = allocate(parts * part);
  atomic_bool open = false;
  pthread_t opener;
  hold_stream(stream, &open);
  pthread_create(&opener, NULL, open_later, &open);
  for (size_t i = 0; i < parts; i++) {
    memcpy(host, expected + i * part, part);
    assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory + i * part, host, part, stream));
  }
  assert_cuda(direct.cuMemcpyDtoHAsync_v2(host, memory, parts * part, stream));
  pthread_join(opener, NULL);
  assert_true(memcmp(host, expected, parts * part) == 0);
  assert_int_equal(counts->uploads.staged_copies, parts);
  free(expected);
  free(host);
}

/* It would hang if the second stream's copies waited for the first's slots. */
static void a_copy_never_waits_for_another_stream(void **state) {
  need_stand_in(); /* The real driver may make such copies wait itself. */
  static char host[2 * MIB];
  CUstream held = open_stream(0), other = open_stream(0);
  warm_up(held);
  CUdeviceptr first = allocate(sizeof host), second = allocate(sizeof host);
  atomic_bool open = false;
  hold_stream(held, &open);
  assert_cuda(boosted.cuMemcpyHtoDAsync_v2(first, host, sizeof host, held));
  assert_int_equal(counts->uploads.staged_copies, 1);
  for (int i = 0; i < 40; i++)
    assert_cuda(boosted.cuMemcpyHtoDAsync_v2(second, host, sizeof host, other));
  assert_cuda(boosted.cuStreamSynchronize(other));
  assert_true(counts->uploads.staged_copies > 1);
  open = true;
  assert_cuda(boosted.cuStreamSynchronize(held));
}

/* Uploading fresh memory maps the kernel's zero page there, which a download then unmaps. */
static void a_download_into_memory_that_was_only_read_changes_nothing_else(void **state) {
  const size_t whole = 3 * MIB;
  struct random random = {6};
  CUstream stream = open_stream(0);
  warm_up(stream);
  CUdeviceptr memory = allocate(whole);
  char *expected = malloc(whole);
  for (int i = 0; i < 8; i++) {
    char *host = mmap(NULL, whole, PROT_READ | PROT_WRITE,
                      MAP_ANONYMOUS | (i % 4 ? MAP_PRIVATE : MAP_SHARED), -1, 0);
    size_t start = 1 + random_below(&random, MIB), bytes = MIB + random_below(&random, MIB);
    memset(expected, 0, whole);
    for (size_t written[] = {start - 1, start + bytes, random_below(&random, whole)}, j = 0; j < 3;
         j++)
      host[written[j]] = expected[written[j]] = 1;
    assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory, host, whole, stream));
    assert_cuda(boosted.cuMemsetD8Async(memory + start + 9, 2, bytes / 2, stream));
    memset(expected + start + 9, 2, bytes / 2);
    assert_cuda(boosted.cuMemcpyDtoHAsync_v2(host + start, memory + start, bytes, stream));
    assert_true(memcmp(host, expected, whole) == 0);
    munmap(host, whole);
  }
  free(expected);
}

static void write_late(void *host) {
  usleep(20000);
  memset(host, 7, MIB);
}

static void an_upload_reads_what_an_earlier_host_function_wrote(void **state) {
  static char host[MIB], back[MIB];
  CUstream stream = open_stream(0);
  warm_up(stream);
  CUdeviceptr memory = allocate(MIB);
  assert_cuda(boosted.cuLaunchHostFunc(stream, write_late, host));
  assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory, host, MIB, stream));
  assert_cuda(boosted.cuMemcpyDtoHAsync_v2(back, memory, MIB, stream));
  assert_true(back[0] == 7 && back[MIB - 1] == 7);
}

static void pinned_memory_and_captured_streams_are_left_to_the_driver(void **state) {
  static _Alignas(4096) char pinned[MIB], pageable[MIB];
  CUstream stream = open_stream(0);
  warm_up(stream);
  CUdeviceptr memory = allocate(MIB);
  uint64_t staged = counts->downloads.staged_copies;
  assert_cuda(boosted.cuMemHostRegister_v2(pinned, MIB, 0));
  atomic_bool open = false;
  hold_stream(stream, &open);
  assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory, pinned, MIB, stream));
  assert_cuda(boosted.cuMemcpyDtoHAsync_v2(pinned, memory, MIB, stream));
  open = true;
  assert_cuda(boosted.cuStreamSynchronize(stream));
  assert_cuda(boosted.cuStreamBeginCapture_v2(stream, 0));
  assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory, pageable, MIB, stream));
  assert_int_equal(counts->uploads.staged_copies, 0);
  assert_int_equal(counts->downloads.staged_copies, staged);
}

int run_copy_tests(void) {
  const struct CMUnitTest copies[] = {
      cmocka_unit_test(copies_of_any_size_and_alignment_arrive_whole),
      cmocka_unit_test(threads_copy_on_several_streams_and_devices),
      cmocka_unit_test(uploads_behind_slow_work_keep_their_own_bytes),
      cmocka_unit_test(a_copy_never_waits_for_another_stream),
      cmocka_unit_test(a_download_into_memory_that_was_only_read_changes_nothing_else),
      cmocka_unit_test(an_upload_reads_what_an_earlier_host_function_wrote),
      cmocka_unit_test(pinned_memory_and_captured_streams_are_left_to_the_driver)};
  return cmocka_run_group_tests(copies, NULL, NULL);
}
