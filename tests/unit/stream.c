#include "support.h"

#include <pthread.h>
#include <unistd.h>

/* Bytes, in rows of `width`: out = in + the element's index, and state ^= in. */
struct sample {
  size_t width;
  _Atomic size_t elements_seen, largest_chunk;
};

static int process(const mapwise_chunk *chunk, void *context) {
  struct sample *sample = context;
  const uint8_t *in = chunk->data[0];
  uint8_t *state = chunk->data[1], *out = chunk->data[2], *scratch = chunk->data[3];
  size_t width = sample->width, first = chunk->first, n = chunk->count * width;
  // clang-format off
#pragma omp target teams distribute parallel for map(to: in[0:n]) map(tofrom: state[0:n]) \
    map(from: out[0:n]) map(alloc: scratch[0:n]) num_teams(grid_teams(device.grid, n)) \
    thread_limit(device.grid.threads)
  // clang-format on
  for (size_t i = 0; i < n; i++) {
    scratch[i] = (uint8_t)(in[i] + first + i / width);
    out[i] = scratch[i];
    state[i] ^= in[i];
  }
  sample->elements_seen += chunk->count;
  if (chunk->count > sample->largest_chunk)
    sample->largest_chunk = chunk->count;
  return 0;
}

static mapwise_stream_options random_options(struct random *random, size_t count, size_t width) {
  mapwise_stream_options options = {.threads = (int)random_below(random, 5),
                                    .passes =
                                        random_below(random, 2) ? 0 : random_below(random, 30)};
  if (random_below(random, 3) == 0)
    options.chunk_elements = count / (1 + random_below(random, 9)) + 1;
  else if (random_below(random, 2) == 0)
    options.memory_budget = 8 * KIB + 8 * width + count * width / (1 + random_below(random, 8));
  return options;
}

static bool stream_once(struct random *random, size_t bytes, bool metered) {
  struct sample sample = {.width = random_below(random, 2) ? 1 + random_below(random, 8)
                                                           : 1 + random_size(random, 5000)};
  size_t width = sample.width, count = bytes / width;
  struct guarded host[3];
  mapwise_array arrays[4] = {[3] = {NULL, width, MAPWISE_ALLOC}};
  bool all_pinned = random_below(random, 4) == 0;
  for (size_t k = 0; k < 3; k++) {
    size_t stride =
        !all_pinned && random_below(random, 4) == 0 ? width + random_below(random, 20) : width;
    host[k] = guarded_new(random, count * stride, 1, all_pinned || random_below(random, 6) == 0);
    arrays[k] =
        (mapwise_array){host[k].data, width,
                        (mapwise_direction[]){MAPWISE_TO, MAPWISE_TOFROM, MAPWISE_FROM}[k], stride};
  }
  for (size_t row = 0; row < count; row++)
    for (size_t i = 0; i < width; i++) {
      uint8_t in = host[0].data[row * arrays[0].stride + i];
      host[1].expected[row * arrays[1].stride + i] ^= in;
      host[2].expected[row * arrays[2].stride + i] = (uint8_t)(in + row);
    }

  mapwise_stream_options options = random_options(random, count, width);
  mapwise_meter meter;
  mapwise_counts counts = {0};
  bool fine = !mapwise_meter_start(&meter) &&
              !mapwise_stream(arrays, 4, count, process, &sample, device.number, &options) &&
              !mapwise_meter_read(&meter, &counts) && sample.elements_seen == count;
  if (metered)
    fine &= counts.h2d_bytes == 2 * count * width && counts.d2h_bytes == 2 * count * width;
  if (options.chunk_elements)
    fine &= sample.largest_chunk <= options.chunk_elements;
  for (size_t k = 0; k < 3; k++)
    fine &= guarded_finish(&host[k]);
  return fine;
}

static void streams_are_right_and_move_each_byte_once(void **state) {
  struct random random = {2};
  for (int i = 0; i < 200; i++)
    if (!stream_once(&random, i < 6 ? 10 * MIB + 77 : random_size(&random, 2 * MIB), true))
      fail_msg("stream %d", i);
}

static void *stream_several(void *seed) {
  struct random random = {(uintptr_t)seed};
  bool fine = true;
  for (int i = 0; i < 6; i++)
    fine &= stream_once(&random, random_size(&random, 2 * MIB), false);
  return fine ? seed : NULL;
}

static void threads_stream_at_the_same_time(void **state) {
  pthread_t threads[3];
  for (uintptr_t i = 0; i < COUNT_OF(threads); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, stream_several, (void *)(i + 1)), 0);
  for (size_t i = 0; i < COUNT_OF(threads); i++) {
    void *result = NULL;
    pthread_join(threads[i], &result);
    assert_non_null(result);
  }
}

enum deferral { TARGET_NOWAIT, DEPENDENT_TARGETS, TASK_IN_TASK, TWO_TASKS, DEFERRALS };

/* Slow enough that a stream which did not wait would move the chunk on first. */
static void add_late(int *data, size_t n, int amount) {
  usleep(300);
#pragma omp target parallel for map(tofrom: data[0:n])
  for (size_t i = 0; i < n; i++)
    data[i] += amount;
}

/* Adds 3 to each element, in work that is still to be done when it returns. The `nowait` kernels
 * are serial, because on the host device libomp can abort if one is queued while another is in a
 * parallel region. */
static int add_deferred(const mapwise_chunk *chunk, void *context) {
  int *data = chunk->data[0];
  size_t n = chunk->count;
  enum deferral deferral = *(enum deferral *)context;
  if (deferral == TARGET_NOWAIT) {
#pragma omp target map(tofrom: data[0:n]) nowait
    for (size_t i = 0; i < n; i++)
      data[i] += 3;
  } else if (deferral == DEPENDENT_TARGETS) {
    for (int step = 0; step < 3; step++) {
#pragma omp target map(tofrom: data[0:n]) nowait depend(inout: data[0])
      for (size_t i = 0; i < n; i++)
        data[i]++;
    }
  } else if (deferral == TASK_IN_TASK) {
#pragma omp task
#pragma omp task
    add_late(data, n, 3);
  } else {
#pragma omp task
    add_late(data, n / 2, 3);
#pragma omp task
    add_late(data + n / 2, n - n / 2, 3);
  }
  return 0;
}

static bool deferred_stream_is_right(enum deferral deferral, mapwise_stream_options options) {
  enum { COUNT = 1 << 20 };
  struct random random = {4};
  struct guarded data = guarded_new(&random, COUNT * sizeof(int), sizeof(int), false);
  for (int i = 0; i < COUNT; i++) {
    ((int *)data.data)[i] = i;
    ((int *)data.expected)[i] = i + 3;
  }
  mapwise_status status =
      mapwise_stream(&(mapwise_array){data.data, sizeof(int), MAPWISE_TOFROM}, 1, COUNT,
                     add_deferred, &deferral, device.number, &options);
  return guarded_finish(&data) && !status;
}

static void a_chunk_waits_for_the_tasks_that_its_function_leaves(void **state) {
  const mapwise_stream_options methods[] = {{0}, {.passes = 2}, {.passes = 20}, {.threads = 1}};
  for (enum deferral deferral = 0; deferral < DEFERRALS; deferral++)
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
      int right = deferred_stream_is_right(deferral, methods[i]);
#pragma omp parallel num_threads(2) reduction(+: right)
      right += deferred_stream_is_right(deferral, methods[i]);
      if (right != 3)
        fail_msg("deferral %d, method %zu", deferral, i);
    }
}

/* On the host device, LLVM's runtime aborts here if a stream starts kernels in a parallel region.
 */
static void the_programs_own_teams_may_shrink_and_grow_between_streams(void **state) {
  struct random random = {5};
  for (int threads = 2; threads < 10; threads++) {
    assert_true(stream_once(&random, 2 * MIB, true));
    int started = 0;
#pragma omp parallel num_threads(threads % 2 ? threads : 2) reduction(+: started)
    started++;
    assert_int_equal(started, threads % 2 ? threads : 2);
  }
}

static int stop_at_third(const mapwise_chunk *chunk, void *calls) {
  return ++*(_Atomic int *)calls == 3;
}

static void a_chunk_function_can_stop_the_stream(void **state) {
  static int data[10000];
  _Atomic int calls = 0;
  mapwise_array array = {data, sizeof *data, MAPWISE_TO};
  mapwise_stream_options options = {.chunk_elements = 10};
  assert_int_equal(
      mapwise_stream(&array, 1, COUNT_OF(data), stop_at_third, &calls, device.number, &options),
      MAPWISE_STOPPED);
  assert_int_equal(calls, 3);
}

static void impossible_streams_are_refused_before_any_work(void **state) {
  static int data[1000];
  _Atomic int calls = 0;
  const struct {
    mapwise_array arrays[2];
    size_t count, budget;
    mapwise_status status;
  } cases[] = {
      {{{data, 4, MAPWISE_TO}, {data + 1, 4, MAPWISE_FROM}}, 100, 0, MAPWISE_INVALID_ARGUMENT},
      {{{data, 4, MAPWISE_TO}, {NULL, 4, MAPWISE_FROM}}, 100, 0, MAPWISE_INVALID_ARGUMENT},
      {{{data, 4, MAPWISE_TO}, {data, 0, MAPWISE_TO}}, 100, 0, MAPWISE_INVALID_ARGUMENT},
      {{{data, 8, MAPWISE_TO, 4}, {data, 4, MAPWISE_TO}}, 100, 0, MAPWISE_INVALID_ARGUMENT},
      {{{data, 4, MAPWISE_TO}, {data, 4, MAPWISE_TO}}, SIZE_MAX / 2, 0, MAPWISE_INVALID_ARGUMENT},
      {{{data, 4, MAPWISE_TO}, {data, 4, MAPWISE_TO}}, 100, 16, MAPWISE_BUDGET_TOO_SMALL}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    assert_int_equal(mapwise_stream(cases[i].arrays, 2, cases[i].count, stop_at_third, &calls,
                                    device.number, &(mapwise_stream_options){cases[i].budget}),
                     cases[i].status);
  assert_int_equal(calls, 0);
  const mapwise_array columns[] = {{data, 4, MAPWISE_TO, 8}, {data + 1, 4, MAPWISE_TOFROM, 8}};
  assert_ok(mapwise_stream(columns, 2, 500, stop_at_third, &calls, device.number, NULL));
}

int run_stream_tests(void) {
  const struct CMUnitTest streams[] = {
      cmocka_unit_test(streams_are_right_and_move_each_byte_once),
      cmocka_unit_test(threads_stream_at_the_same_time),
      cmocka_unit_test(a_chunk_waits_for_the_tasks_that_its_function_leaves),
      cmocka_unit_test(the_programs_own_teams_may_shrink_and_grow_between_streams),
      cmocka_unit_test(a_chunk_function_can_stop_the_stream),
      cmocka_unit_test(impossible_streams_are_refused_before_any_work)};
  return cmocka_run_group_tests(streams, NULL, NULL);
}
