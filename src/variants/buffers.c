#include "variants/buffers.h"

#include "transfer/staging.h"

#include <omp.h>

mapwise_status run_in_place(struct job *job, const struct operands *operands, size_t elements) {
  /* Memory that is mapped to itself is present, so the loop's map clauses copy nothing. */
  enum role mapped = 0;
  for (; mapped < ROLE_COUNT && elements; mapped++) {
    void *memory = operands->array[mapped];
    if (memory && omp_target_associate_ptr(memory, memory, elements * sizeof(word), 0, job->device))
      break;
  }
  bool ready = mapped == ROLE_COUNT || !elements;
  if (ready)
    job_all_steps(job, operands);
  for (enum role role = 0; role < mapped; role++)
    if (operands->array[role] && omp_target_disassociate_ptr(operands->array[role], job->device))
      ready = false;
  return ready ? MAPWISE_OK : MAPWISE_NOT_MAPPED;
}

mapwise_status run_in_buffers(struct job *job, const struct memory_operations *memory) {
  size_t elements = job->block.count * job->block.width;
  struct operands packed = {
      .count = job->block.count, job->block.width, job->block.width, job->grid};
  mapwise_status status = MAPWISE_OK;
  if (elements == 0) {
    struct operands nothing = job_operands(job);
    return run_in_place(job, &nothing, 0);
  }

  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (job->arrays[role].data &&
        !(packed.array[role] = memory->allocate(elements * sizeof(word), job->device)))
      status = memory->no_memory;

  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (packed.array[role] && role_goes_up(role))
      status = memory->copy(job, &job->arrays[role], packed.array[role], true);

  if (!status)
    status = run_in_place(job, &packed, elements);

  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (packed.array[role] && role_comes_back(role))
      status = memory->copy(job, &job->arrays[role], packed.array[role], false);

  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (packed.array[role])
      memory->free(packed.array[role], job->device);
  return status;
}

mapwise_status copy_on_host(const struct job *job, const struct array *array, word *buffer,
                            bool to_buffer) {
  const struct block *block = &job->block;
  struct rows rows = {(char *)(array->data + array->corner), block->width * sizeof(word),
                      block->pitch * sizeof(word)};
  staging_copy(to_buffer ? GATHER : SCATTER, (char *)buffer, rows, 0, block->count * rows.width,
               false);
  return MAPWISE_OK;
}
