/* Managed memory: the driver moves pages to whichever side touches them. */
#include "variants/buffers.h"
#include "variants/variant.h"
#include "llvm/runtime/device.h"

static mapwise_status run(struct job *job) {
  static const struct memory_operations managed_memory = {llvm_omp_target_alloc_shared,
                                                          llvm_omp_target_free_shared,
                                                          MAPWISE_NO_DEVICE_MEMORY, copy_on_host};
  return run_in_buffers(job, &managed_memory);
}

const struct variant unified = {
    .name = "unified",
    .summary = "managed memory, which the driver migrates page by page",
    .loop = "minimal",
    .file = __FILE__,
    /* Managed memory could outgrow the device, which can hang it; this has such sizes refused. */
    .footprint = USED_RANGES,
    .implicit_traffic = true,
    .run = run,
};
