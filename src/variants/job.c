#include "variants/job.h"

#include <omp.h>

struct job job_describe(const struct workload *workload, const struct problem *problem) {
  struct block range = {problem->offset, problem->used, 1, 1, problem->offset};
  struct block block = workload->block ? workload->block(problem) : range;
  struct job job = {.workload = workload, .block = block, .steps = problem->steps};
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    if (!job_has(&job, role))
      continue;
    size_t corner = role == OUT ? block.out_first : block.first;
    job.arrays[role] = (struct array){.size = problem->size,
                                      .first = corner - corner % block.pitch,
                                      .count = block.count * block.pitch,
                                      .corner = corner};
  }
  return job;
}

struct operands job_operands(const struct job *job) {
  struct operands operands = {
      .count = job->block.count, job->block.width, job->block.pitch, job->grid};
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (job->arrays[role].data)
      operands.array[role] = job->arrays[role].data + job->arrays[role].corner;
  return operands;
}

/* Which array plays `role` in a step. With a scratch array, each step reads what the last one
 * wrote, and the writes alternate so that the final one lands in OUT. */
static enum role cast(const struct job *job, enum role role, size_t step) {
  if (!job->workload->array_names[SCRATCH])
    return role;
  if (role == OUT)
    return (job->steps - step) % 2 ? OUT : SCRATCH;
  if (role == A && step > 0)
    return (job->steps - step) % 2 ? SCRATCH : OUT;
  return role;
}

void job_step_arrays(const struct job *job, size_t step, struct array of[ROLE_COUNT]) {
  for (enum role role = 0; role < ROLE_COUNT; role++)
    of[role] = job->arrays[cast(job, role, step)];
}

static void run_step(struct job *job, step_function *function, const struct operands *operands,
                     size_t step) {
  struct operands of_step = *operands;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    of_step.array[role] = operands->array[cast(job, role, step)];
  of_step.scalar = &job->scalars[omp_get_thread_num()];
  job->readings += function(&of_step);
}

void job_step(struct job *job, const struct operands *operands, size_t step) {
  run_step(job, job->workload->on_device, operands, step);
}

void job_all_steps(struct job *job, const struct operands *operands) {
  for (size_t step = 0; step < job->steps; step++)
    job_step(job, operands, step);
}

void job_on_host(struct job *job) {
  struct operands operands = job_operands(job);
  for (size_t step = 0; step < job->steps; step++)
    run_step(job, job->workload->on_host, &operands, step);
}
