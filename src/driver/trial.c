#include "driver/trial.h"

#include "base/basics.h"
#include "llvm/runtime/recorder.h"

#include <mapwise/pinned.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* What an element holds before a run: an input, or in an output the poison. Never 0. */
static word initial_value(const struct trial *trial, enum role role, size_t index) {
  word bits = ((word)index + (word)(index >> 32) + (word)trial->seed * 7 + role * 0x3c6ef372U);
  bits *= 0x9e3779b1U;
  bits = (bits ^ bits >> 15) * 0x85ebca77U;
  bits ^= bits >> 13;
  /* Float inputs lie in [1, 2), and their poison is negative. */
  if (trial->job.workload->floating)
    return (role_goes_up(role) ? 0x3f800000U : 0xbf800000U) | bits >> 9;
  /* Two integer inputs add up without overflow, and never to their poison, which is negative. */
  return (role_goes_up(role) ? 0 : 0x80000000U) | bits >> 2 | 1;
}

static void fill(const struct trial *trial, enum role role) {
  word *data = trial->job.arrays[role].data;
  size_t size = trial->job.arrays[role].size;
#pragma omp parallel for if (size > WORTH_THREADS)
  for (size_t i = 0; i < size; i++)
    data[i] = initial_value(trial, role, i);
}

static void reset(struct trial *trial) {
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (role_comes_back(role) || role == SCRATCH)
      fill(trial, role);
  trial->job.readings = 0;
}

static int compare_doubles(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

struct timing timing_of(double *seconds, size_t count) {
  qsort(seconds, count, sizeof *seconds, compare_doubles);
  return (struct timing){(seconds[(count - 1) / 2] + seconds[count / 2]) / 2, seconds[0],
                         seconds[count - 1]};
}

static enum role result_role(const struct job *job) {
  const char *const *names = job->workload->array_names;
  return names[OUT] ? OUT : names[STATE] ? STATE : ROLE_COUNT;
}

size_t trial_bytes(const struct job *job) {
  size_t elements = result_role(job) == ROLE_COUNT ? 0 : job->arrays[result_role(job)].count;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    elements += job->arrays[role].size;
  return elements * sizeof(word);
}

static mapwise_status allocate(word **data, size_t elements, bool pinned, int device) {
  size_t bytes = max_size(elements, 1) * sizeof(word);
  if (pinned)
    return mapwise_pinned_alloc((void **)data, bytes, device);
  *data = malloc(bytes);
  return *data ? MAPWISE_OK : MAPWISE_NO_HOST_MEMORY;
}

static mapwise_status compute_reference(struct trial *trial, struct schedule schedule) {
  double *seconds = malloc((schedule.warmup + schedule.repeat) * sizeof *seconds);
  if (!seconds)
    return MAPWISE_NO_HOST_MEMORY;
  for (size_t run = 0; run < schedule.warmup + schedule.repeat; run++) {
    reset(trial);
    double start = clock_seconds();
    job_run(&trial->job, ON_HOST, job_operands(&trial->job));
    seconds[run] = clock_seconds() - start;
  }
  trial->host_seconds = timing_of(seconds + schedule.warmup, schedule.repeat);
  free(seconds);

  trial->expected_readings = trial->job.readings;
  if (trial->result == ROLE_COUNT)
    return MAPWISE_OK;
  const struct host_array *result = &trial->job.arrays[trial->result];
  mapwise_status status = allocate(&trial->expected, result->count, false, 0);
  if (!status)
    memcpy(trial->expected, result->data + result->first, result->count * sizeof(word));
  return status;
}

mapwise_status trial_open(struct trial *trial, const struct job *job, uint64_t seed,
                          struct schedule schedule) {
  *trial = (struct trial){.job = *job, .seed = seed, .result = result_role(job)};
  mapwise_status status = mapwise_pinned_alloc(
      (void **)&trial->job.scalars, (size_t)omp_get_max_threads() * sizeof(uint64_t), job->device);
  for (enum role role = 0; role < ROLE_COUNT && !status; role++) {
    struct host_array *array = &trial->job.arrays[role];
    if (job_has(job, role))
      status = allocate(&array->data, array->size, job->pinned, job->device);
    if (!status)
      fill(trial, role);
  }
  return status ? status : compute_reference(trial, schedule);
}

void trial_close(struct trial *trial) {
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (trial->job.pinned)
      mapwise_pinned_free(trial->job.arrays[role].data);
    else
      free(trial->job.arrays[role].data);
  free(trial->expected);
  mapwise_pinned_free(trial->job.scalars);
}

static size_t count_changed(const struct trial *trial, size_t first, size_t end) {
  const word *data = trial->job.arrays[trial->result].data;
  size_t changed = 0;
#pragma omp parallel for reduction(+: changed) if (end - first > WORTH_THREADS)
  for (size_t i = first; i < end; i++)
    changed += data[i] != initial_value(trial, trial->result, i);
  return changed;
}

static void check_array(const struct trial *trial, struct outcome *outcome) {
  const struct host_array *result = &trial->job.arrays[trial->result];
  const word *actual = result->data + result->first, *expected = trial->expected;
  size_t wrong = 0, count = result->count;
#pragma omp parallel for reduction(+: wrong) if (count > WORTH_THREADS)
  for (size_t i = 0; i < count; i++)
    wrong += actual[i] != expected[i];
  for (size_t i = 0, kept = 0; kept < min_size(wrong, MISMATCHES_KEPT); i++)
    if (actual[i] != expected[i])
      outcome->mismatches[kept++] =
          (struct mismatch){trial->job.workload->array_names[trial->result], result->first + i,
                            actual[i], expected[i]};
  outcome->wrong = wrong;

  size_t clobbered = count_changed(trial, 0, result->first) +
                     count_changed(trial, result->first + count, result->size);
  outcome->clobbered = max_size(outcome->clobbered, clobbered);
}

static void check(const struct trial *trial, struct outcome *outcome) {
  if (trial->result != ROLE_COUNT)
    check_array(trial, outcome);
  if (!outcome->wrong && trial->job.readings != trial->expected_readings)
    outcome->mismatches[outcome->wrong++] =
        (struct mismatch){.actual = trial->job.readings, .expected = trial->expected_readings};
}

static mapwise_counts staged_since(const mapwise_counts *start) {
  mapwise_counts now;
  active_recorder()->read_staged(&now);
  return (mapwise_counts){now.h2d_bytes - start->h2d_bytes, now.d2h_bytes - start->d2h_bytes,
                          now.h2d_transfers - start->h2d_transfers,
                          now.d2h_transfers - start->d2h_transfers};
}

/* Sets the outcome's counts. */
static mapwise_status run_once(struct trial *trial, const struct variant *variant, double *seconds,
                               struct outcome *outcome) {
  reset(trial);
  mapwise_counts staged;
  active_recorder()->read_staged(&staged);
  mapwise_meter meter;
  mapwise_status status = mapwise_meter_start(&meter);
  double start = clock_seconds();
  /* With no step nothing writes the outputs, so there is nothing to bring back. */
  if (!status && trial->job.steps > 0)
    status = variant->run(&trial->job);
  *seconds = clock_seconds() - start;
  outcome->in_place = staged_since(&staged);
  return status ? status : mapwise_meter_read(&meter, &outcome->counts);
}

mapwise_status trial_run(struct trial *trial, const struct variant *variant,
                         struct schedule schedule, struct outcome *outcome) {
  size_t runs = schedule.warmup + schedule.repeat;
  double *seconds = calloc(runs, sizeof *seconds);
  if (!seconds)
    return MAPWISE_NO_HOST_MEMORY;
  *outcome = (struct outcome){0};
  omp_set_default_device(trial->job.device);
  /* Every variant starts without a pool, so that no result depends on what ran before it. */
  mapwise_release_buffers();

  mapwise_status status = MAPWISE_OK;
  size_t run = 0;
  for (; run < runs && !status && !outcome->wrong; run++) {
    struct outcome later;
    status = run_once(trial, variant, &seconds[run], run == 0 ? outcome : &later);
    if (!status)
      check(trial, outcome);
  }
  outcome->first_seconds = seconds[0];
  size_t untimed = min_size(schedule.warmup, run - 1);
  outcome->seconds = timing_of(seconds + untimed, run - untimed);
  free(seconds);
  return status;
}
