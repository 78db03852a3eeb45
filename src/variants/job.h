/* What a variant is given: a workload, its arrays on the host, and the ranges that it uses.
 * The job's device is OpenMP's default device while it runs. */
#pragma once

#include "variants/launch_grid.h"
#include "workloads/workload.h"

/* An array that the workload does not have is NULL, with all sizes 0. */
struct host_array {
  word *data;
  size_t size;
  size_t first, count; /* The smallest range that a map can name; for a matrix, whole rows. */
  size_t corner;       /* The first used element. */
};

struct job {
  const struct workload *workload;
  struct host_array arrays[ROLE_COUNT];
  struct used_block block;
  size_t size, steps;
  struct launch_grid grid;
  int device;
  bool pinned;       /* The arrays are in pinned memory. */
  uint64_t *scalars; /* Pinned; one for each thread that may launch a vector kernel. */
  /* The sum of the scalars that the steps returned. */
  _Atomic uint64_t readings;
};

/* A job whose arrays have their sizes and ranges, but no memory yet. */
struct job job_describe(const struct workload *workload, const struct problem *problem);

/* The operands for working on the host's arrays. */
struct operands job_operands(const struct job *job);

/* The operands, without their arrays, for buffers that hold `count` runs of the block and no more.
 */
struct operands job_packed_operands(const struct job *job, size_t count);

/* The same operands with the arrays in the roles that they play in one step. */
struct operands job_step_operands(const struct job *job, struct operands operands, size_t step);

/* Takes all steps with one version of the workload's loop. */
void job_run(struct job *job, enum loop_version version, struct operands operands);

static inline bool job_has(const struct job *job, enum role role) {
  return job->workload->array_names[role] && (role != SCRATCH || job->steps > 1);
}

static inline bool role_goes_up(enum role role) {
  return role == A || role == B || role == STATE;
}

static inline bool role_comes_back(enum role role) {
  return role == STATE || role == OUT;
}
