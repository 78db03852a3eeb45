/* A process's place in an MPI job, as its launcher tells it. mapwise does not link MPI. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>

static inline int first_number_in(const char *const *variables, int otherwise) {
  for (; *variables; variables++) {
    const char *value = getenv(*variables);
    if (value)
      return (int)strtol(value, NULL, 10);
  }
  return otherwise;
}

/* A launcher's own variables come before Slurm's, which may describe the job around it. */
static inline int mpi_rank(void) {
  return first_number_in((const char *[]){"OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMI_RANK",
                                          "PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE",
                                          "FLUX_TASK_RANK", "JSM_NAMESPACE_RANK", "SLURM_PROCID",
                                          NULL},
                         -1);
}

/* 0 where the launcher does not tell, as Cray PALS and ALPS do not, and nor does the user. Slurm
 * calls a batch script rank 0 too, which is alone and in no job step. */
static inline int mpi_ranks(void) {
  bool batch_script = mpi_rank() == 0 && getenv("SLURM_PROCID") && !getenv("SLURM_STEP_ID");
  return first_number_in((const char *[]){"OMPI_COMM_WORLD_SIZE", "MV2_COMM_WORLD_SIZE", "PMI_SIZE",
                                          "FLUX_JOB_SIZE", "JSM_NAMESPACE_SIZE",
                                          "SLURM_STEP_NUM_TASKS", "MAPWISE_RANKS", NULL},
                         batch_script);
}

static inline bool may_have_other_ranks(void) {
  return mpi_rank() > 0 || (mpi_rank() == 0 && mpi_ranks() != 1);
}
