/* What a variant is given: a workload, its arrays on the host, and the ranges that it uses.
 * The job's device is OpenMP's default device while it runs. */
#pragma once

#include "workloads/workload.h"

/* An array that the workload does not have is NULL, with all sizes 0, and maps to nothing. */
struct array {
  word *data;
  size_t size;
  size_t first, count; /* The smallest range that a map can name; for a matrix, whole rows. */
  size_t corner;       /* The first used element. */
};

struct job {
  const struct workload *workload;
  struct array arrays[ROLE_COUNT];
  struct block block;
  size_t steps;
  struct grid grid;
  int device;
  bool pinned;       /* The arrays are in pinned memory. */
  uint64_t *scalars; /* One for each thread that may launch a step. */
  /* The sum of the scalars that the steps returned. */
  _Atomic uint64_t readings;
};

/* A job whose arrays have their sizes and ranges, but no memory yet. */
struct job job_describe(const struct workload *workload, const struct problem *problem);

/* The operands for working on the host's arrays, or on the device's copies of them. */
struct operands job_operands(const struct job *job);

/* The arrays in the roles that they play in one step. */
void job_step_arrays(const struct job *job, size_t step, struct array of[ROLE_COUNT]);

/* Launches one step, or all of them, on the device. The operands must be present there. */
void job_step(struct job *job, const struct operands *operands, size_t step);
void job_all_steps(struct job *job, const struct operands *operands);

/* All steps on the host's cores, with no offload. */
void job_on_host(struct job *job);

static inline bool job_has(const struct job *job, enum role role) {
  return job->workload->array_names[role] && (role != SCRATCH || job->steps > 1);
}

static inline bool role_goes_up(enum role role) {
  return role == A || role == B || role == STATE;
}

static inline bool role_comes_back(enum role role) {
  return role == STATE || role == OUT;
}
