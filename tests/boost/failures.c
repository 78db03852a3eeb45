#include "support.h"

enum { CUDA_ERROR_ILLEGAL_ADDRESS = 700 };

static void bad_copies_get_the_drivers_answer_and_write_nothing(void **state) {
  static char host[8 * MIB];
  CUstream stream = open_stream(0);
  warm_up(stream);
  CUdeviceptr memory = allocate(4 * MIB);
  host[0] = 1;
  assert_int_equal(boosted.cuMemcpyDtoHAsync_v2(host, memory, sizeof host, stream),
                   CUDA_ERROR_INVALID_VALUE);
  assert_int_equal(host[0], 1);
  assert_int_equal(boosted.cuMemcpyHtoDAsync_v2(memory, NULL, MIB, stream),
                   CUDA_ERROR_INVALID_VALUE);
  assert_int_equal(boosted.cuMemcpyHtoDAsync_v2(0, host, MIB, stream), CUDA_ERROR_INVALID_VALUE);
  assert_cuda(boosted.cuMemcpyDtoHAsync_v2(host, memory, 0, stream));
}

static void a_drivers_error_reaches_the_program_and_spoils_no_later_copy(void **state) {
  need_stand_in();
  const char *functions[] = {"cuMemcpyHtoDAsync_v2", "cuMemcpyDtoHAsync_v2", "cuEventQuery"};
  struct random random = {3};
  CUstream stream = open_stream(0);
  warm_up(stream);
  for (int i = 0; i < 18; i++) {
    CUresult error = CUDA_ERROR_ILLEGAL_ADDRESS + i;
    fail_call(functions[i % 3], (int)random_below(&random, 4), 1, error);
    assert_int_equal(round_trip(&random, 2 * MIB + random_below(&random, MIB), stream), error);
    assert_cuda(round_trip(&random, random_size(&random, 4 * MIB), stream));
  }
  fail_call("cuStreamQuery", 0, 1, CUDA_ERROR_ILLEGAL_ADDRESS);
  CUresult polled = boosted.cuStreamSynchronize(open_stream(0));
  /* A thread that has lately lost its core does not poll. */
  assert_int_equal(polled ? polled : direct.cuStreamQuery(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
  fail_call("cuStreamSynchronize", 0, 1, CUDA_ERROR_ILLEGAL_ADDRESS);
  assert_int_equal(boosted.cuStreamSynchronize(stream), CUDA_ERROR_ILLEGAL_ADDRESS);
}

static void failures_of_boosts_own_calls_stay_hidden(void **state) {
  need_stand_in();
  const char *functions[] = {"cuEventRecord", "cuPointerGetAttributes", "cuMemGetInfo_v2"};
  struct random random = {4};
  CUstream stream = open_stream(0);
  warm_up(stream);
  for (int i = 0; i < 15; i++) {
    fail_call(functions[i % 3], (int)random_below(&random, 6), 1 + (int)random_below(&random, 9),
              CUDA_ERROR_OUT_OF_MEMORY);
    assert_cuda(round_trip(&random, 2 * MIB + random_below(&random, MIB), stream));
  }
}

static void assert_copies_work_unstaged(void) {
  struct random random = {5};
  CUstream stream = open_stream(0);
  warm_up(stream);
  assert_cuda(round_trip(&random, 3 * MIB, stream));
  assert_int_equal(counts->downloads.staged_copies + counts->pinned_bytes, 0);
}

static void copies_go_on_if_pinning_fails(void **state) {
  need_stand_in();
  fail_call("cuMemHostRegister_v2", 0, 1000, CUDA_ERROR_OUT_OF_MEMORY);
  assert_copies_work_unstaged();
}

static void copies_go_on_without_events(void **state) {
  need_stand_in();
  fail_call("cuEventCreate", 3, 1000, CUDA_ERROR_OUT_OF_MEMORY);
  assert_copies_work_unstaged();
}

static void a_gpu_that_shares_the_hosts_memory_gets_no_staging(void **state) {
  need_stand_in();
  setenv("STAND_IN_INTEGRATED", "1", true);
  assert_copies_work_unstaged();
}

int run_failure_tests(void) {
  const struct CMUnitTest failures[] = {
      cmocka_unit_test(bad_copies_get_the_drivers_answer_and_write_nothing),
      cmocka_unit_test(a_drivers_error_reaches_the_program_and_spoils_no_later_copy),
      cmocka_unit_test(failures_of_boosts_own_calls_stay_hidden),
      cmocka_unit_test(copies_go_on_if_pinning_fails),
      cmocka_unit_test(copies_go_on_without_events),
      cmocka_unit_test(a_gpu_that_shares_the_hosts_memory_gets_no_staging)};
  return cmocka_run_group_tests(failures, NULL, NULL);
}
