/* Kernels work in place on pinned host memory. Nothing is copied to the device, yet every access
 * of every step crosses the link. Pageable arrays have to go into pinned memory first. */
#include "variants/buffers.h"
#include "variants/variant.h"
#include "llvm/runtime/device.h"

static mapwise_status run(struct job *job) {
  static const struct memory_operations pinned_memory = {llvm_omp_target_alloc_host,
                                                         llvm_omp_target_free_host,
                                                         MAPWISE_NO_PINNED_MEMORY, copy_on_host};
  if (!job->pinned)
    return run_in_buffers(job, &pinned_memory);
  void *sections[ROLE_COUNT] = {0};
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (job->arrays[role].data)
      sections[role] = job->arrays[role].data + job->arrays[role].first;
  return run_in_place(job, job_operands(job), sections, job->block.count * job->block.pitch);
}

const struct variant zero_copy = {
    .name = "zero-copy",
    .summary = "kernels work in place on pinned host memory",
    .loop = "minimal",
    .file = __FILE__,
    .footprint = FEW_CHUNKS,
    .implicit_traffic = true,
    .run = run,
};
