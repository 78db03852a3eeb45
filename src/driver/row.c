#include "driver/row.h"

#include <inttypes.h>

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

struct result *row_of(struct storage *storage, const struct trial *trial,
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
  row->in_place = outcome->in_place;
  row->clobbered_elements = outcome->clobbered;
  row->implicit_traffic = variant->implicit_traffic;
  row->seconds = times_of(outcome->seconds);
  row->first_seconds = outcome->first_seconds;
  row->host_seconds = times_of(trial->host_seconds);
  row->wrong_elements = outcome->wrong;
  for (size_t i = 0; i < MIN(outcome->wrong, MISMATCHES_KEPT); i++)
    g_ptr_array_add(row->mismatches,
                    (void *)mismatch_text(storage, trial->job.workload, &outcome->mismatches[i]));
  return row;
}
