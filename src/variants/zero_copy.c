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
  struct operands operands = job_operands(job);
  const struct block *block = &job->block;
  return run_in_place(job, &operands,
                      block->count ? (block->count - 1) * block->pitch + block->width : 0);
}

const struct variant zero_copy = {
    .name = "zero-copy",
    .summary = "kernels work in place on pinned host memory",
    .directive = "llvm_omp_target_alloc_host, omp_target_associate_ptr",
    .footprint = FEW_CHUNKS,
    .implicit_traffic = true,
    .run = run,
};
