/* A process's place in an MPI job, as its launcher tells it. mapwise does not link MPI. */
#pragma once

#include <stdlib.h>

static inline int first_number_in(const char *const *variables, int otherwise) {
  for (; *variables; variables++) {
    const char *value = getenv(*variables);
    if (value)
      return (int)strtol(value, NULL, 10);
  }
  return otherwise;
}

static inline int mpi_rank(void) {
  return first_number_in(
      (const char *[]){"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID", NULL}, -1);
}

static inline int mpi_ranks(void) {
  return first_number_in(
      (const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", NULL}, 0);
}
