/* Boost's threads, and what the rest of the process sees of them. */
#include "support.h"

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

struct thread_status {
  char state;
  unsigned long long blocked_signals;
  cpu_set_t cores;
};

enum { MOST_THREADS = 32 };

static size_t read_boosts_threads(struct thread_status *threads) {
  glob_t paths;
  size_t count = 0;
  assert_int_equal(glob("/proc/self/task/*/status", 0, NULL, &paths), 0);
  for (size_t i = 0; i < paths.gl_pathc; i++) {
    char text[4096] = "";
    FILE *file = fopen(paths.gl_pathv[i], "r");
    if (file && fread(text, 1, sizeof text - 1, file) && strstr(text, "Name:\tmapwise-")) {
      struct thread_status *thread = &threads[count++];
      thread->state = strstr(text, "State:\t")[7];
      thread->blocked_signals = strtoull(strstr(text, "SigBlk:\t") + 8, NULL, 16);
      sched_getaffinity((pid_t)strtol(strstr(text, "\nPid:\t") + 6, NULL, 10), sizeof thread->cores,
                        &thread->cores);
    }
    if (file)
      (void)fclose(file);
  }
  globfree(&paths);
  return count;
}

static void copy_a_lot(void) {
  struct random random = {1};
  CUstream stream = open_stream(0);
  warm_up(stream);
  for (int i = 0; i < 3; i++)
    assert_cuda(round_trip(&random, 5 * MIB, stream));
}

static void a_few_small_copies_pin_nothing(void **state) {
  static char host[MIB];
  CUstream stream = open_stream(0);
  CUdeviceptr memory = allocate(MIB);
  assert_cuda(boosted.cuMemcpyHtoDAsync_v2(memory, host, MIB, stream));
  assert_cuda(boosted.cuMemcpyDtoHAsync_v2(host, memory, 100, stream));
  assert_int_equal(counts->pinned_bytes + counts->threads, 0);
}

static void idle_threads_sleep_and_take_no_signals(void **state) {
  copy_a_lot();
  struct thread_status threads[MOST_THREADS];
  size_t count = 0, asleep = 0;
  for (int tries = 0; tries < 3000 && (!count || asleep < count); tries++) {
    usleep(10000);
    count = read_boosts_threads(threads);
    asleep = 0;
    for (size_t i = 0; i < count; i++)
      asleep += threads[i].state == 'S';
  }
  assert_int_equal(asleep, counts->threads);
  for (size_t i = 0; i < count; i++) {
    assert_true(threads[i].blocked_signals >> (SIGINT - 1) & 1);
    assert_false(threads[i].blocked_signals >> (SIGSEGV - 1) & 1);
  }
}

static void bind_to_this_core(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
}

static void a_bound_process_keeps_to_its_core(void **state) {
  bind_to_this_core();
  copy_a_lot();
  assert_int_equal(counts->uploads.staged_copies, 0);
  struct thread_status threads[MOST_THREADS];
  size_t count = read_boosts_threads(threads);
  assert_true(count > 0);
  for (size_t i = 0; i < count; i++)
    assert_int_equal(CPU_COUNT(&threads[i].cores), 1);
}

static void a_thread_that_openmp_has_bound_gets_help_from_all_cores(void **state) {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  setenv("OMP_PROC_BIND", "true", true);
  bind_to_this_core();
  copy_a_lot();
  struct thread_status threads[MOST_THREADS];
  size_t count = read_boosts_threads(threads);
  assert_true(count > 0);
  assert_int_equal(counts->uploads.staged_copies, 3);
  for (size_t i = 0; i < count; i++)
    assert_true(CPU_EQUAL(&threads[i].cores, &all));
}

static void copies_go_on_if_no_thread_can_start(void **state) {
  need_stand_in();
  struct random random = {2};
  CUstream stream = open_stream(0);
  pthread_attr_t too_large;
  pthread_attr_init(&too_large);
  pthread_attr_setstacksize(&too_large, (size_t)1 << 60);
  assert_int_equal(pthread_setattr_default_np(&too_large), 0);
  warm_up(stream);
  assert_cuda(round_trip(&random, 5 * MIB, stream));
  assert_int_equal(counts->threads, 0);
  assert_int_equal(allocated_bytes(), 0);
}

static void a_forked_child_exits_and_the_parent_goes_on(void **state) {
  struct random random = {3};
  copy_a_lot();
  (void)fflush(NULL);
  pid_t child = fork();
  if (child == 0)
    exit(7);
  int status = 0;
  waitpid(child, &status, 0);
  assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 7);
  assert_cuda(round_trip(&random, 5 * MIB, open_stream(0)));
  assert_int_equal(counts->uploads.staged_copies, 4);
}

int run_process_tests(void) {
  const struct CMUnitTest process[] = {
      cmocka_unit_test(a_few_small_copies_pin_nothing),
      cmocka_unit_test(idle_threads_sleep_and_take_no_signals),
      cmocka_unit_test(a_bound_process_keeps_to_its_core),
      cmocka_unit_test(a_thread_that_openmp_has_bound_gets_help_from_all_cores),
      cmocka_unit_test(copies_go_on_if_no_thread_can_start),
      cmocka_unit_test(a_forked_child_exits_and_the_parent_goes_on)};
  return cmocka_run_group_tests(process, NULL, NULL);
}
