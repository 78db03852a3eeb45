/* The three variants that differ in their map clauses. Those stand in each workload's file. */
#include "variants/variant.h"

static mapwise_status run_full(struct job *job) {
  job_run(job, FULL, job_operands(job));
  return MAPWISE_OK;
}

static mapwise_status run_minimal(struct job *job) {
  job_run(job, MINIMAL, job_operands(job));
  return MAPWISE_OK;
}

static mapwise_status run_persistent(struct job *job) {
  job_run(job, PERSISTENT, job_operands(job));
  return MAPWISE_OK;
}

const struct variant full = {
    .name = "full",
    .summary = "each step maps whole arrays",
    .loop = "full",
    .footprint = WHOLE_ARRAYS,
    .run = run_full,
};

const struct variant minimal = {
    .name = "minimal",
    .summary = "each step maps only the range that it uses (PWR015)",
    .loop = "minimal",
    .footprint = USED_RANGES,
    .run = run_minimal,
};

const struct variant persistent = {
    .name = "persistent",
    .summary = "one target data region with minimal ranges around all steps",
    .loop = "persistent",
    .footprint = USED_RANGES,
    .run = run_persistent,
};
