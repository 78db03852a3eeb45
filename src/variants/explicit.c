/* CUDA's stages in OpenMP's API: omp_target_alloc for cudaMalloc, omp_target_memcpy for cudaMemcpy
 * and omp_target_memcpy_rect for cudaMemcpy2D. */
#include "variants/buffers.h"
#include "variants/variant.h"

#include <omp.h>

static int copy_range(const struct job *job, word *range, word *buffer, bool up) {
  size_t bytes = job->block.count * job->block.width * sizeof(word);
  int host = omp_get_initial_device();
  return up ? omp_target_memcpy(buffer, range, bytes, 0, 0, job->device, host)
            : omp_target_memcpy(range, buffer, bytes, 0, 0, host, job->device);
}

static int copy_rectangle(const struct job *job, word *corner, word *buffer, bool up) {
  const struct used_block *block = &job->block;
  const size_t origin[] = {0, 0}, shape[] = {block->count, block->width};
  const size_t matrix[] = {block->count, block->pitch};
  int host = omp_get_initial_device();
  return up ? omp_target_memcpy_rect(buffer, corner, sizeof(word), 2, shape, origin, origin, shape,
                                     matrix, job->device, host)
            : omp_target_memcpy_rect(corner, buffer, sizeof(word), 2, shape, origin, origin, matrix,
                                     shape, host, job->device);
}

static mapwise_status copy(const struct job *job, const struct host_array *array, word *buffer,
                           bool up) {
  word *corner = array->data + array->corner;
  int failed = job->block.width == job->block.pitch ? copy_range(job, corner, buffer, up)
                                                    : copy_rectangle(job, corner, buffer, up);
  return failed ? MAPWISE_COPY_FAILED : MAPWISE_OK;
}

static mapwise_status run(struct job *job) {
  static const struct memory_operations device_memory = {omp_target_alloc, omp_target_free,
                                                         MAPWISE_NO_DEVICE_MEMORY, copy};
  return run_in_buffers(job, &device_memory);
}

const struct variant explicit = {
    .name = "explicit",
    .summary = "CUDA's stages in OpenMP's API: allocate, copy in, launch, copy out, free",
    .loop = "minimal",
    .file = __FILE__,
    .footprint = USED_RANGES,
    .run = run,
};
