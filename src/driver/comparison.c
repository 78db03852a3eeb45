#include "driver/comparison.h"

#include "driver/code.h"
#include "driver/host_memory.h"
#include "driver/interruption.h"
#include "driver/row.h"
#include "text/error.h"
#include "text/units.h"

#include <stdio.h>
#include <unistd.h>

enum { SEED = 1 };

struct progress_line {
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

static void show_progress(struct progress_line *progress, const char *workload,
                          const char *variant) {
  if (progress->shown)
    (void)fprintf(stderr, "\r\033[K[%zu/%zu] %s, %s", progress->done, progress->total, workload,
                  variant);
}

/* Returns why the variant could not run, or NULL. */
static char *run_variant(const struct comparison *comparison, struct trial *trial,
                         const struct variant *variant, struct outcome *outcome) {
  /* A map that does not fit aborts the program, so the room is tried first. */
  size_t bytes = footprint_bytes(&trial->job, variant->footprint);
  if (!device_has_room(&comparison->device, bytes))
    return g_strdup_printf("the device cannot hold %s", as_bytes(bytes).text);
  mapwise_status status = trial_run(trial, variant, comparison->schedule, outcome);
  if (!status)
    return NULL;
  *outcome = (struct outcome){0};
  return g_strdup(mapwise_status_message(status));
}

static void add_row(const struct comparison *comparison, struct trial *trial, size_t problem,
                    const struct variant *variant, struct results *results) {
  struct outcome outcome = {0};
  g_autofree char *obstacle = run_variant(comparison, trial, variant, &outcome);
  g_autofree char *directive = code_directive(trial->job.workload, variant);
  g_autofree char *code = problem == 0 ? code_text(trial->job.workload, variant) : NULL;

  interruption_defer();
  struct result *row =
      row_of(results->storage, trial, &g_array_index(comparison->problems, struct problem, problem),
             variant, &outcome, obstacle);
  row->boost = comparison->device.boosted;
  row->directive = storage_text(results->storage, directive);
  row->code = storage_text(results->storage, code);
  g_ptr_array_add(results->rows, row);
  interruption_allow();
}

static bool run_problem(const struct comparison *comparison, size_t workload, size_t problem,
                        struct progress_line *progress, struct results *results, GError **error) {
  struct job job = describe(comparison, workload, problem);
  struct trial trial;
  show_progress(progress, job.workload->name, "host loop");
  mapwise_status status = trial_open(&trial, &job, SEED, comparison->schedule);
  for (size_t i = 0; i < comparison->variants->len && !status; i++) {
    const struct variant *variant = comparison->variants->pdata[i];
    progress->done++;
    show_progress(progress, job.workload->name, variant->name);
    add_row(comparison, &trial, problem, variant, results);
  }
  trial_close(&trial);
  return !status || set_error(error, "the arrays of %s (%s): %s", job.workload->name,
                              as_bytes(trial_bytes(&job)).text, mapwise_status_message(status));
}

struct results *comparison_empty_results(const struct comparison *comparison) {
  const struct device *device = &comparison->device;
  struct results *results = results_new();
  results->device.number = (uint64_t)device->number;
  results->device.kind = !device->is_gpu                      ? HOST_DEVICE
                         : g_str_equal(device->kind, "nvptx") ? NVIDIA_DEVICE
                                                              : AMD_DEVICE;
  results->device.name = storage_text(results->storage, device->name);
  results->warmup = comparison->schedule.warmup;
  results->repeat = comparison->schedule.repeat;
  return results;
}

size_t comparison_row_count(const struct comparison *comparison) {
  return (size_t)comparison->workloads->len * comparison->problems->len * comparison->variants->len;
}

void comparison_clear_progress(void) {
  if (isatty(STDERR_FILENO))
    (void)fputs("\r\033[K", stderr);
}

bool comparison_run(const struct comparison *comparison, struct results *results, GError **error) {
  if (!check_host_memory(comparison, error))
    return false;
  size_t problems = comparison->problems->len, trials = comparison->workloads->len * problems;
  struct progress_line progress = {0, comparison_row_count(comparison), isatty(STDERR_FILENO)};
  bool fine = true;
  for (size_t i = 0; i < trials && fine; i++)
    fine = run_problem(comparison, i / problems, i % problems, &progress, results, error);
  comparison_clear_progress();
  return fine;
}
