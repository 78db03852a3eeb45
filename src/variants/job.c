#include "variants/job.h"

struct job job_describe(const struct workload *workload, const struct problem *problem) {
  struct used_block range = {problem->offset, problem->used, 1, 1, problem->offset};
  struct used_block block = workload->block ? workload->block(problem) : range;
  struct job job = {
      .workload = workload, .block = block, .size = problem->size, .steps = problem->steps};
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    if (!job_has(&job, role))
      continue;
    size_t corner = role == OUT ? block.out_first : block.first;
    job.arrays[role] = (struct host_array){.size = problem->size,
                                           .first = corner - corner % block.pitch,
                                           .count = block.count * block.pitch,
                                           .corner = corner};
  }
  return job;
}

struct operands job_operands(const struct job *job) {
  const struct used_block *block = &job->block;
  struct operands operands = {.size = job->size,
                              .first = block->first,
                              .count = block->count,
                              .width = block->width,
                              .pitch = block->pitch,
                              .steps = job->steps};
  for (enum role role = 0; role < ROLE_COUNT; role++)
    operands.array[role] = job->arrays[role].data;
  return operands;
}

struct operands job_packed_operands(const struct job *job, size_t count) {
  size_t width = job->block.width;
  return (struct operands){
      .size = count * width, .count = count, .width = width, .pitch = width, .steps = job->steps};
}

/* Which array plays `role` in a step. With a scratch array, each step reads what the last one
 * wrote, and the writes alternate so that the final one lands in OUT. */
static enum role array_in_role(const struct job *job, enum role role, size_t step) {
  if (!job->workload->array_names[SCRATCH])
    return role;
  if (role == OUT)
    return (job->steps - step) % 2 ? OUT : SCRATCH;
  if (role == A && step > 0)
    return (job->steps - step) % 2 ? SCRATCH : OUT;
  return role;
}

struct operands job_step_operands(const struct job *job, struct operands operands, size_t step) {
  struct operands of_step = operands;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    of_step.array[role] = operands.array[array_in_role(job, role, step)];
  return of_step;
}

void job_run(struct job *job, enum loop_version version, struct operands operands) {
  if (version == PERSISTENT) {
    job->readings += job->workload->call(version, &operands);
    return;
  }
  for (size_t step = 0; step < job->steps; step++) {
    struct operands of_step = job_step_operands(job, operands, step);
    job->readings += job->workload->call(version, &of_step);
  }
}
