#include "transfer/copy.h"

#include "base/basics.h"

static size_t piece_count(const struct staged_copy *copy) {
  return divide_up(copy->plan.chunk, copy->plan.piece_bytes);
}

static size_t bytes_of_chunk(const struct staged_copy *copy, size_t chunk) {
  return min_size(copy->plan.chunk, copy->bytes - chunk * copy->plan.chunk);
}

static int copy_on_host(void *context, struct pipeline_task task) {
  const struct staged_copy *copy = context;
  enum staging_way way = copy->upload ? GATHER : SCATTER;
  staging_copy_piece(way, copy->slots[task.slot], copy->host, task.chunk * copy->plan.chunk,
                     bytes_of_chunk(copy, task.chunk), copy->plan.cache[way], task.piece,
                     piece_count(copy));
  return 0;
}

static int transfer(void *context, struct pipeline_task task) {
  const struct staged_copy *copy = context;
  return copy->link->transfer(copy->context, task.slot, copy->slots[task.slot],
                              task.chunk * copy->plan.chunk, bytes_of_chunk(copy, task.chunk));
}

static int poll_slot(void *context, struct pipeline_task task) {
  const struct staged_copy *copy = context;
  return copy->link->poll(copy->context, task.slot);
}

int staged_copy_run(const struct staged_copy *copy) {
  bool asynchronous = copy->link->poll;
  const struct pipeline_stage on_host = {copy_on_host, piece_count(copy)},
                              on_link = {transfer, 1, copy->plan.link_threads, asynchronous},
                              until_idle = {poll_slot, 1, 1, true};
  struct pipeline pipeline = {.chunks = divide_up(copy->bytes, copy->plan.chunk),
                              .slots = copy->plan.slots,
                              .threads = copy->plan.threads,
                              .team = copy->team,
                              .context = (void *)copy};
  pipeline_add_stage(&pipeline, asynchronous, until_idle);
  pipeline_add_stage(&pipeline, copy->upload, on_host);
  pipeline_add_stage(&pipeline, true, on_link);
  pipeline_add_stage(&pipeline, !copy->upload && asynchronous, until_idle);
  pipeline_add_stage(&pipeline, !copy->upload, on_host);
  return pipeline_run(&pipeline);
}
