/* Runs a stream as a pipeline: gather into pinned memory, upload, compute, download, scatter. */
#include "library/chunk_call.h"
#include "library/team.h"
#include "llvm/runtime/device.h"

struct slot_layout {
  const struct stream *stream;
  /* Where each array lies in a slot; the entry after the last is the size of a slot. */
  size_t pinned_offset[MAPWISE_MAX_ARRAYS + 1], device_offset[MAPWISE_MAX_ARRAYS + 1];
  size_t pieces[2]; /* By enum staging_way. */
};

/* One array's share of one chunk. */
struct chunk_part {
  size_t offset, bytes;
  char *pinned, *device_memory;
};

static size_t chunk_first(const struct stream *stream, size_t chunk) {
  return min_size(chunk * stream->plan.staging.chunk, stream->elements);
}

static struct chunk_part part_of(const struct slot_layout *layout, struct pipeline_task task,
                                 size_t index) {
  const struct stream *stream = layout->stream;
  const struct stream_array *array = &stream->arrays[index];
  size_t last = stream->array_count;
  struct chunk_part part = {.offset = chunk_first(stream, task.chunk) * array->rows.width};
  part.bytes = chunk_first(stream, task.chunk + 1) * array->rows.width - part.offset;
  if (array->staged)
    part.pinned =
        stream->pinned + task.slot * layout->pinned_offset[last] + layout->pinned_offset[index];
  else if (array->direction != MAPWISE_ALLOC)
    part.pinned = array->rows.first + part.offset;
  if (stream->plan.method == IN_PLACE)
    part.device_memory = part.pinned;
  else
    part.device_memory = stream->device_memory + task.slot * layout->device_offset[last] +
                         layout->device_offset[index];
  return part;
}

static bool is_staged(const struct stream_array *array, enum staging_way way) {
  return array->staged && array->direction & (way == GATHER ? MAPWISE_TO : MAPWISE_FROM);
}

static int copy_piece(const struct slot_layout *layout, struct pipeline_task task,
                      enum staging_way way) {
  const struct stream *stream = layout->stream;
  for (size_t i = 0; i < stream->array_count; i++) {
    if (!is_staged(&stream->arrays[i], way))
      continue;
    struct chunk_part part = part_of(layout, task, i);
    staging_copy_piece(way, part.pinned, stream->arrays[i].rows, part.offset, part.bytes,
                       stream->plan.staging.cache[way], task.piece, layout->pieces[way]);
  }
  return MAPWISE_OK;
}

/* Takes a chunk over the link. In place the kernel does that, and what is left is to count. */
static int transfer(const struct slot_layout *layout, struct pipeline_task task,
                    mapwise_direction direction) {
  const struct stream *stream = layout->stream;
  const struct recorder *recorder = active_recorder();
  bool up = direction == MAPWISE_TO;
  mapwise_status status = MAPWISE_OK;
  recorder->enter_library(stream->call);
  for (size_t i = 0; i < stream->array_count && !status; i++) {
    if (!(stream->arrays[i].direction & direction))
      continue;
    struct chunk_part part = part_of(layout, task, i);
    if (stream->plan.method == IN_PLACE)
      recorder->count_staged(&(struct event){.kind = up ? EVENT_UPLOAD : EVENT_DOWNLOAD,
                                             .device = stream->device,
                                             .host = part.pinned,
                                             .device_memory = part.pinned,
                                             .bytes = part.bytes});
    else
      status = device_copy(up, part.device_memory, part.pinned, part.bytes, stream->device);
  }
  recorder->leave_library();
  return (int)status;
}

static int gather(void *layout, struct pipeline_task task) {
  return copy_piece(layout, task, GATHER);
}

static int upload(void *layout, struct pipeline_task task) {
  return transfer(layout, task, MAPWISE_TO);
}

static int compute(void *layout, struct pipeline_task task) {
  const struct stream *stream = ((struct slot_layout *)layout)->stream;
  mapwise_chunk chunk = {.first = chunk_first(stream, task.chunk),
                         .most_teams = stream->plan.most_teams};
  chunk.count = chunk_first(stream, task.chunk + 1) - chunk.first;
  for (size_t i = 0; i < stream->array_count; i++)
    chunk.data[i] = part_of(layout, task, i).device_memory;
  return (int)call_chunk_function(stream, &chunk);
}

static int download(void *layout, struct pipeline_task task) {
  return transfer(layout, task, MAPWISE_FROM);
}

static int compute_in_place(void *layout, struct pipeline_task task) {
  upload(layout, task);
  int status = compute(layout, task);
  return status ? status : download(layout, task);
}

static int scatter(void *layout, struct pipeline_task task) {
  return copy_piece(layout, task, SCATTER);
}

static size_t pieces_for(const struct stream *stream, enum staging_way way) {
  size_t bytes = 0;
  for (size_t i = 0; i < stream->array_count; i++)
    if (is_staged(&stream->arrays[i], way))
      bytes += stream->plan.staging.chunk * stream->arrays[i].rows.width;
  return divide_up(bytes, stream->plan.staging.piece_bytes);
}

mapwise_status stream_run_overlapped(const struct stream *stream) {
  const struct staging_plan *plan = &stream->plan.staging;
  size_t gathers = pieces_for(stream, GATHER), scatters = pieces_for(stream, SCATTER);
  struct slot_layout layout = {stream, .pieces = {[GATHER] = gathers, [SCATTER] = scatters}};
  unsigned directions = 0;
  for (size_t i = 0; i < stream->array_count; i++) {
    const struct stream_array *array = &stream->arrays[i];
    size_t bytes = room_in_slot(stream, array);
    layout.pinned_offset[i + 1] = layout.pinned_offset[i] + (array->staged ? bytes : 0);
    layout.device_offset[i + 1] = layout.device_offset[i] + bytes;
    directions |= array->direction;
  }

  /* The host device's kernels want all cores, and LLVM 19 aborts if one starts on a thread that has
   * been a worker in an earlier one. */
  bool on_host = recorder_is_host_device(stream->device);
  bool in_place = stream->plan.method == IN_PLACE;
  struct pipeline pipeline = {.chunks = divide_up(stream->elements, plan->chunk),
                              .slots = plan->slots,
                              .threads = plan->threads,
                              .team = on_host ? team_run_outside_openmp : team_run,
                              .context = &layout};
  pipeline_add_stage(&pipeline, gathers, (struct pipeline_stage){gather, gathers});
  pipeline_add_stage(&pipeline, !in_place && directions & MAPWISE_TO,
                     (struct pipeline_stage){upload, 1, plan->link_threads});
  pipeline_add_stage(&pipeline, true,
                     (struct pipeline_stage){in_place ? compute_in_place : compute, 1,
                                             stream->plan.kernel_threads, on_host});
  pipeline_add_stage(&pipeline, !in_place && directions & MAPWISE_FROM,
                     (struct pipeline_stage){download, 1, plan->link_threads});
  pipeline_add_stage(&pipeline, scatters, (struct pipeline_stage){scatter, scatters});
  return (mapwise_status)pipeline_run(&pipeline);
}
