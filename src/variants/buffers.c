#include "variants/buffers.h"

#include "transfer/staging.h"

#include <omp.h>

/* Memory that is associated with itself is present, so the loop's map clauses copy nothing. */
mapwise_status run_in_place(struct job *job, struct operands operands, void *const *sections,
                            size_t elements) {
  enum role mapped = 0;
  for (; mapped < ROLE_COUNT && elements; mapped++) {
    void *memory = sections[mapped];
    if (memory && omp_target_associate_ptr(memory, memory, elements * sizeof(word), 0, job->device))
      break;
  }
  bool ready = mapped == ROLE_COUNT || !elements;
  if (ready)
    job_run(job, MINIMAL, operands);
  for (enum role role = 0; role < mapped; role++)
    if (sections[role] && omp_target_disassociate_ptr(sections[role], job->device))
      ready = false;
  return ready ? MAPWISE_OK : MAPWISE_NOT_MAPPED;
}

/* Allocates, copies in, launches all steps, copies out and frees. */
mapwise_status run_in_buffers(struct job *job, const struct memory_operations *memory) {
  struct operands packed = job_packed_operands(job, job->block.count);
  size_t elements = packed.size;
  if (elements == 0)
    return run_in_place(job, packed, packed.array, 0);

  mapwise_status status = MAPWISE_OK;
  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (job->arrays[role].data &&
        !(packed.array[role] = memory->allocate(elements * sizeof(word), job->device)))
      status = memory->no_memory;

  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (packed.array[role] && role_goes_up(role))
      status = memory->copy(job, &job->arrays[role], packed.array[role], true);

  if (!status)
    status = run_in_place(job, packed, packed.array, elements);

  for (enum role role = 0; role < ROLE_COUNT && !status; role++)
    if (packed.array[role] && role_comes_back(role))
      status = memory->copy(job, &job->arrays[role], packed.array[role], false);

  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (packed.array[role])
      memory->free(packed.array[role], job->device);
  return status;
}

mapwise_status copy_on_host(const struct job *job, const struct host_array *array, word *buffer,
                            bool to_buffer) {
  const struct used_block *block = &job->block;
  struct rows rows = {(char *)(array->data + array->corner), block->width * sizeof(word),
                      block->pitch * sizeof(word)};
  staging_copy(to_buffer ? GATHER : SCATTER, (char *)buffer, rows, 0, block->count * rows.width,
               (struct cache_use){0});
  return MAPWISE_OK;
}
