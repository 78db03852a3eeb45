#include "library/flow.h"

#include "base/basics.h"
#include "library/pinned.h"
#include "library/pipeline.h"
#include "library/pool.h"
#include "llvm/runtime/device.h"
#include "llvm/runtime/recorder.h"

#include <omp.h>

enum { PIECE_ALIGNMENT = 64 };

struct run {
  const struct flow *flow;
  /* Where each array lies in a slot; the entry after the last is the size of a slot. */
  size_t pinned_offset[MAPWISE_MAX_ARRAYS + 1], device_offset[MAPWISE_MAX_ARRAYS + 1];
  size_t gather_pieces, scatter_pieces;
};

/* One array's share of one chunk. */
struct part {
  size_t offset, bytes;
  char *pinned, *device_memory;
};

size_t lane_bytes(const struct lane *lane, size_t elements) {
  return round_up(elements * lane->element_size, BUFFER_ALIGNMENT);
}

bool rows_are_pinned(struct rows rows, size_t bytes) {
  return rows.stride == rows.width && is_pinned(rows.first, bytes);
}

static size_t chunk_first(const struct flow *flow, size_t chunk) {
  return min_size(chunk * flow->plan.chunk, flow->elements);
}

static struct part part_of(const struct run *run, struct task task, size_t index) {
  const struct flow *flow = run->flow;
  const struct lane *lane = &flow->lanes[index];
  size_t last = flow->lane_count;
  struct part part = {.offset = chunk_first(flow, task.chunk) * lane->element_size};
  part.bytes = chunk_first(flow, task.chunk + 1) * lane->element_size - part.offset;
  if (lane->staged)
    part.pinned = flow->pinned + task.slot * run->pinned_offset[last] + run->pinned_offset[index];
  else if (lane->direction != MAPWISE_ALLOC)
    part.pinned = lane->rows.first + part.offset;
  if (flow->plan.method == IN_PLACE)
    part.device_memory = part.pinned;
  else if (flow->function)
    part.device_memory =
        flow->device_memory + task.slot * run->device_offset[last] + run->device_offset[index];
  else
    part.device_memory = flow->device_memory + part.offset;
  return part;
}

static void copy_piece(const struct run *run, struct task task, mapwise_direction direction,
                       size_t pieces) {
  const struct flow *flow = run->flow;
  for (size_t i = 0; i < flow->lane_count; i++) {
    const struct lane *lane = &flow->lanes[i];
    if (!lane->staged || !(lane->direction & direction))
      continue;
    struct part part = part_of(run, task, i);
    size_t piece = round_up(divide_up(part.bytes, pieces), PIECE_ALIGNMENT);
    size_t start = min_size(task.piece * piece, part.bytes);
    size_t bytes = min_size(piece, part.bytes - start);
    enum staging_way way = direction == MAPWISE_TO ? GATHER : SCATTER;
    staging_copy(way, part.pinned + start, lane->rows, part.offset + start, bytes,
                 flow->plan.bypass_cache[way]);
  }
}

/* Carries a chunk over the link. In place the kernel does that, and what is left is to count. */
static mapwise_status cross(const struct run *run, struct task task, mapwise_direction direction) {
  const struct flow *flow = run->flow;
  const struct recorder *recorder = active_recorder();
  bool up = direction == MAPWISE_TO;
  mapwise_status status = MAPWISE_OK;
  recorder->enter_library(flow->call);
  for (size_t i = 0; i < flow->lane_count && !status; i++) {
    if (!(flow->lanes[i].direction & direction))
      continue;
    struct part part = part_of(run, task, i);
    if (flow->plan.method == IN_PLACE)
      recorder->count_staged(&(struct event){.kind = up ? EVENT_UPLOAD : EVENT_DOWNLOAD,
                                             .device = flow->device,
                                             .host = part.pinned,
                                             .device_memory = part.pinned,
                                             .bytes = part.bytes});
    else
      status = device_copy(up, part.device_memory, part.pinned, part.bytes, flow->device);
  }
  recorder->leave_library();
  return status;
}

mapwise_status flow_call(mapwise_chunk_function *function, const mapwise_chunk *chunk,
                         void *context, int device) {
  int previous = omp_get_default_device();
  omp_set_default_device(device);
  int stop = function(chunk, context);
  omp_set_default_device(previous);
  return stop ? MAPWISE_STOPPED : MAPWISE_OK;
}

static mapwise_status gather(void *run, struct task task) {
  copy_piece(run, task, MAPWISE_TO, ((struct run *)run)->gather_pieces);
  return MAPWISE_OK;
}

static mapwise_status upload(void *run, struct task task) {
  return cross(run, task, MAPWISE_TO);
}

static mapwise_status compute(void *run, struct task task) {
  const struct flow *flow = ((struct run *)run)->flow;
  mapwise_chunk chunk = {.first = chunk_first(flow, task.chunk),
                         .most_teams = flow->plan.most_teams};
  chunk.count = chunk_first(flow, task.chunk + 1) - chunk.first;
  for (size_t i = 0; i < flow->lane_count; i++)
    chunk.data[i] = part_of(run, task, i).device_memory;
  return flow_call(flow->function, &chunk, flow->context, flow->device);
}

static mapwise_status download(void *run, struct task task) {
  return cross(run, task, MAPWISE_FROM);
}

static mapwise_status compute_in_place(void *run, struct task task) {
  upload(run, task);
  mapwise_status status = compute(run, task);
  return status ? status : download(run, task);
}

static mapwise_status scatter(void *run, struct task task) {
  copy_piece(run, task, MAPWISE_FROM, ((struct run *)run)->scatter_pieces);
  return MAPWISE_OK;
}

static size_t pieces_for(const struct flow *flow, mapwise_direction direction) {
  size_t bytes = 0;
  for (size_t i = 0; i < flow->lane_count; i++)
    if (flow->lanes[i].staged && flow->lanes[i].direction & direction)
      bytes += flow->plan.chunk * flow->lanes[i].element_size;
  return divide_up(bytes, flow->plan.piece_bytes);
}

static void add_stage(struct pipeline *pipeline, bool needed, struct stage stage) {
  if (needed)
    pipeline->stages[pipeline->stage_count++] = stage;
}

mapwise_status flow_run(const struct flow *flow) {
  const struct plan *plan = &flow->plan;
  struct run run = {.flow = flow,
                    .gather_pieces = pieces_for(flow, MAPWISE_TO),
                    .scatter_pieces = pieces_for(flow, MAPWISE_FROM)};
  unsigned directions = 0;
  for (size_t i = 0; i < flow->lane_count; i++) {
    size_t bytes = lane_bytes(&flow->lanes[i], plan->chunk);
    run.pinned_offset[i + 1] = run.pinned_offset[i] + (flow->lanes[i].staged ? bytes : 0);
    run.device_offset[i + 1] = run.device_offset[i] + bytes;
    directions |= flow->lanes[i].direction;
  }

  /* The host device's kernels want all cores, and LLVM 19 aborts if one starts on a thread that has
   * been a worker in an earlier one. */
  bool on_host = recorder_is_host_device(flow->device);
  struct pipeline line = {.chunks = divide_up(flow->elements, plan->chunk),
                          .slots = plan->slots,
                          .threads = plan->threads,
                          .context = &run};
  add_stage(&line, run.gather_pieces, (struct stage){gather, run.gather_pieces, 0});
  if (plan->method == IN_PLACE) {
    add_stage(&line, true, (struct stage){compute_in_place, 1, plan->kernel_threads, on_host});
  } else {
    add_stage(&line, directions & MAPWISE_TO, (struct stage){upload, 1, plan->link_threads});
    add_stage(&line, flow->function, (struct stage){compute, 1, plan->kernel_threads, on_host});
    add_stage(&line, directions & MAPWISE_FROM, (struct stage){download, 1, plan->link_threads});
  }
  add_stage(&line, run.scatter_pieces, (struct stage){scatter, run.scatter_pieces, 0});
  return pipeline_run(&line);
}

mapwise_status flow_copy(bool upload, char *device_memory, struct rows rows, size_t bytes,
                         int device, struct plan plan, char *pinned, struct library_call call) {
  struct lane lane = {rows, 1, upload ? MAPWISE_TO : MAPWISE_FROM, plan.pinned_bytes > 0};
  return flow_run(&(struct flow){.lanes = &lane,
                                 .lane_count = 1,
                                 .elements = bytes,
                                 .plan = plan,
                                 .device = device,
                                 .pinned = pinned,
                                 .device_memory = device_memory,
                                 .call = call});
}
