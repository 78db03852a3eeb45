/* The tuned path: libmapwise streams the used elements through the device in chunks, and each chunk
 * takes all its steps while others are on their way. */
#include "variants/variant.h"
#include "variants/vector_kernels.h"

#include <mapwise/stream.h>
#include <omp.h>

/* Takes all steps on one chunk. Several threads call it at a time. */
static int run_chunk(const mapwise_chunk *chunk, void *context) {
  struct job *job = context;
  struct operands packed = job_packed_operands(job, chunk->count);
  size_t next = 0;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (job->arrays[role].data)
      packed.array[role] = chunk->data[next++];

  vector_kernel *kernel = vector_kernel_of(job->workload);
  if (!kernel) {
    job_run(job, MINIMAL, packed);
    return 0;
  }
  struct launch_grid grid = job->grid;
  if (chunk->most_teams && chunk->most_teams < grid.most_teams)
    grid.most_teams = grid.most_reduction_teams = chunk->most_teams;
  for (size_t step = 0; step < job->steps; step++) {
    struct operands of_step = job_step_operands(job, packed, step);
    job->readings += kernel(&of_step, grid, &job->scalars[omp_get_thread_num()]);
  }
  return 0;
}

static mapwise_status run(struct job *job) {
  static const mapwise_direction directions[] = {[A] = MAPWISE_TO,
                                                 [B] = MAPWISE_TO,
                                                 [STATE] = MAPWISE_TOFROM,
                                                 [OUT] = MAPWISE_FROM,
                                                 [SCRATCH] = MAPWISE_ALLOC};
  const struct used_block *block = &job->block;
  mapwise_array arrays[ROLE_COUNT];
  size_t count = 0;
  for (enum role role = 0; role < ROLE_COUNT; role++) {
    const struct host_array *array = &job->arrays[role];
    if (array->data)
      arrays[count++] = (mapwise_array){array->data + array->corner, block->width * sizeof(word),
                                        directions[role], block->pitch * sizeof(word)};
  }

  mapwise_stream_options options = {.passes = job->steps,
                                    .chunk_elements = job->workload->chunkable ? 0 : block->count};
  return mapwise_stream(arrays, count, block->count, run_chunk, job, job->device, &options);
}

const struct variant pipelined = {
    .name = "pipelined",
    .summary = "the used bytes move once, in chunks, with staging, copies and kernels overlapped",
    .loop = "minimal",
    .prefers_vector_kernel = true,
    .file = __FILE__,
    .footprint = FEW_CHUNKS,
    .run = run,
};
