#include "driver/comparison.h"

#include "driver/host_memory.h"
#include "text/error.h"
#include "text/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { SEED = 1 };

struct progress {
  size_t done, total;
  bool shown;
};

static size_t footprint_bytes(const struct job *job, enum footprint footprint) {
  if (footprint == FEW_CHUNKS && job->workload->chunkable)
    return 0;
  size_t elements = 0;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    elements += footprint == WHOLE_ARRAYS ? job->arrays[role].size : job->arrays[role].count;
  return elements * sizeof(word);
}

/* What a variant takes from the host's memory, besides the arrays. */
static size_t host_footprint(const struct comparison *comparison, const struct job *job,
                             const struct variant *variant) {
  if (variant->implicit_traffic)
    return footprint_bytes(job, USED_RANGES);
  return comparison->device.is_gpu ? 0 : footprint_bytes(job, variant->footprint);
}

static struct job describe(const struct comparison *comparison, size_t workload, size_t problem) {
  struct job job = job_describe(comparison->workloads->pdata[workload],
                                &g_array_index(comparison->problems, struct problem, problem));
  job.device = comparison->device.number;
  job.grid = comparison->device.grid;
  job.pinned = comparison->pinned;
  return job;
}

/* Refuses before anything runs, so that no time goes into a comparison that cannot finish. */
static bool check_host_memory(const struct comparison *comparison, GError **error) {
  size_t available = host_memory_available();
  for (size_t w = 0; w < comparison->workloads->len; w++)
    for (size_t p = 0; p < comparison->problems->len; p++)
      for (size_t v = 0; v < comparison->variants->len; v++) {
        struct job job = describe(comparison, w, p);
        const struct variant *variant = comparison->variants->pdata[v];
        size_t needed = trial_bytes(&job) + host_footprint(comparison, &job, variant);
        if (needed > available)
          return set_error(error,
                           "%s under %s needs %s of host memory, and %s is available; "
                           "choose a smaller --size",
                           job.workload->name, variant->name, as_bytes(needed).text,
                           as_bytes(available).text);
      }
  return true;
}

static void show_progress(struct progress *progress, const char *workload, const char *variant) {
  if (progress->shown)
    (void)fprintf(stderr, "\r\033[K[%zu/%zu] %s, %s", progress->done, progress->total, workload,
                  variant);
}

static struct run_times times_of(struct timing timing) {
  return (struct run_times){.median = timing.median, .min = timing.min, .max = timing.max};
}

static const char *mismatch_text(struct storage *storage, const struct workload *workload,
                                 const struct mismatch *mismatch) {
  if (!mismatch->array)
    return storage_printf(storage, "the scalar result is %" PRIu64 ", not %" PRIu64,
                          mismatch->actual, mismatch->expected);
  union {
    word bits;
    float value;
  } actual = {(word)mismatch->actual}, expected = {(word)mismatch->expected};
  return storage_printf(storage, "%s[%zu] is %.10g, not %.10g", mismatch->array, mismatch->index,
                        workload->floating ? (double)actual.value : actual.bits,
                        workload->floating ? (double)expected.value : expected.bits);
}

static struct result *row_of(struct storage *storage, const struct trial *trial,
                             const struct problem *problem, const struct variant *variant,
                             const struct outcome *outcome, const char *obstacle) {
  struct result *row = schema_create(&result_schema, storage);
  row->workload = trial->job.workload->name;
  row->variant = variant->name;
  row->size = problem->size;
  row->used = problem->used;
  row->offset = problem->offset;
  row->steps = problem->steps;
  row->host_memory = trial->job.pinned ? PINNED_MEMORY : PAGEABLE_MEMORY;
  row->status = obstacle ? RESULT_UNSUPPORTED : outcome->wrong ? RESULT_WRONG : RESULT_OK;
  row->reason = storage_text(storage, obstacle);
  row->counts = outcome->counts;
  row->clobbered_elements = outcome->clobbered;
  row->implicit_traffic = variant->implicit_traffic;
  row->seconds = times_of(outcome->seconds);
  row->first_seconds = outcome->first_seconds;
  row->host_seconds = times_of(trial->host_seconds);
  row->directive = variant->directive;
  row->wrong_elements = outcome->wrong;
  for (size_t i = 0; i < MIN(outcome->wrong, MISMATCHES_KEPT); i++)
    g_ptr_array_add(row->mismatches,
                    (void *)mismatch_text(storage, trial->job.workload, &outcome->mismatches[i]));
  return row;
}

static struct result *run_variant(const struct comparison *comparison, struct storage *storage,
                                  struct trial *trial, const struct problem *problem,
                                  const struct variant *variant) {
  struct outcome outcome = {0};
  g_autofree char *obstacle = NULL;
  /* A map that does not fit aborts the program, so the room is tried first. */
  size_t bytes = footprint_bytes(&trial->job, variant->footprint);
  if (!device_has_room(&comparison->device, bytes)) {
    obstacle = g_strdup_printf("the device cannot hold %s", as_bytes(bytes).text);
  } else {
    mapwise_status status = trial_run(trial, variant, comparison->schedule, &outcome);
    if (status) {
      obstacle = g_strdup(mapwise_status_message(status));
      outcome = (struct outcome){0};
    }
  }
  return row_of(storage, trial, problem, variant, &outcome, obstacle);
}

static bool run_problem(const struct comparison *comparison, size_t workload, size_t problem,
                        struct progress *progress, struct results *results, GError **error) {
  struct job job = describe(comparison, workload, problem);
  struct trial trial;
  show_progress(progress, job.workload->name, "host loop");
  mapwise_status status = trial_open(&trial, &job, SEED, comparison->schedule);
  for (size_t i = 0; i < comparison->variants->len && !status; i++) {
    const struct variant *variant = comparison->variants->pdata[i];
    progress->done++;
    show_progress(progress, job.workload->name, variant->name);
    g_ptr_array_add(results->rows,
                    run_variant(comparison, results->storage, &trial,
                                &g_array_index(comparison->problems, struct problem, problem),
                                variant));
  }
  trial_close(&trial);
  return !status || set_error(error, "the arrays of %s (%s): %s", job.workload->name,
                              as_bytes(trial_bytes(&job)).text, mapwise_status_message(status));
}

struct results *comparison_run(const struct comparison *comparison, GError **error) {
  if (!check_host_memory(comparison, error))
    return NULL;
  const struct device *device = &comparison->device;
  g_autoptr(results_t) results = results_new();
  results->device.number = (uint64_t)device->number;
  results->device.kind = !device->is_gpu                      ? HOST_DEVICE
                         : g_str_equal(device->kind, "nvptx") ? NVIDIA_DEVICE
                                                              : AMD_DEVICE;
  results->device.name = storage_text(results->storage, device->name);
  results->warmup = comparison->schedule.warmup;
  results->repeat = comparison->schedule.repeat;

  size_t problems = comparison->problems->len, trials = comparison->workloads->len * problems;
  struct progress progress = {0, trials * comparison->variants->len, isatty(STDERR_FILENO)};
  bool fine = true;
  for (size_t i = 0; i < trials && fine; i++)
    fine = run_problem(comparison, i / problems, i % problems, &progress, results, error);
  if (progress.shown)
    (void)fputs("\r\033[K", stderr);
  return fine ? g_steal_pointer(&results) : NULL;
}
