/* The tuned path: libmapwise streams the used elements through the device in chunks, and each chunk
 * takes all its steps while others are on their way. */
#include "variants/variant.h"

#include <mapwise/stream.h>

static int run_chunk(const mapwise_chunk *chunk, void *context) {
  struct job *job = context;
  struct operands packed = {.count = chunk->count, job->block.width, job->block.width, job->grid};
  if (chunk->most_teams && chunk->most_teams < packed.grid.most_teams)
    packed.grid.most_teams = packed.grid.most_reduction_teams = chunk->most_teams;
  size_t next = 0;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (job->arrays[role].data)
      packed.array[role] = chunk->data[next++];
  job_all_steps(job, &packed);
  return 0;
}

static mapwise_status run(struct job *job) {
  static const mapwise_direction directions[] = {[A] = MAPWISE_TO,
                                                 [B] = MAPWISE_TO,
                                                 [STATE] = MAPWISE_TOFROM,
                                                 [OUT] = MAPWISE_FROM,
                                                 [SCRATCH] = MAPWISE_ALLOC};
  const struct block *block = &job->block;
  struct operands host = job_operands(job);
  mapwise_array arrays[ROLE_COUNT];
  size_t count = 0;
  for (enum role role = 0; role < ROLE_COUNT; role++)
    if (host.array[role])
      arrays[count++] = (mapwise_array){host.array[role], block->width * sizeof(word),
                                        directions[role], block->pitch * sizeof(word)};

  mapwise_stream_options options = {.passes = job->steps,
                                    .chunk_elements = job->workload->chunkable ? 0 : block->count};
  return mapwise_stream(arrays, count, block->count, run_chunk, job, job->device, &options);
}

const struct variant pipelined = {
    .name = "pipelined",
    .summary = "the used bytes move once, in chunks, with staging, copies and kernels overlapped",
    .directive = "once: mapwise_stream(arrays, ..., run_chunk, ...)",
    .footprint = FEW_CHUNKS,
    .run = run,
};
