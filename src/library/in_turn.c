/* Runs a stream one large chunk at a time, with each array as a staged copy of its own. */
#include "library/chunk_call.h"
#include "library/device_copy.h"

/* Every chunk of an array is copied by one plan, so that its memory is known beforehand. */
static struct copy_plan plan_for(const struct stream *stream, const struct stream_array *array) {
  enum host_memory memory = !array->staged                            ? HOST_PINNED
                            : array->rows.stride == array->rows.width ? HOST_PAGEABLE
                                                                      : HOST_SCATTERED;
  return plan_copy(stream->plan.staging.chunk * array->rows.width, memory,
                   (int)stream->plan.staging.threads, stream->plan.pinned_bytes);
}

size_t stream_pinned_bytes_in_turn(const struct stream *stream) {
  size_t bytes = 0;
  for (size_t i = 0; i < stream->array_count; i++)
    bytes = max_size(bytes, plan_for(stream, &stream->arrays[i]).pinned_bytes);
  return bytes;
}

static mapwise_status copy_chunk(const struct stream *stream, const mapwise_chunk *chunk,
                                 mapwise_direction direction) {
  mapwise_status status = MAPWISE_OK;
  active_recorder()->enter_library(stream->call);
  for (size_t i = 0; i < stream->array_count && !status; i++) {
    const struct stream_array *array = &stream->arrays[i];
    if (!(array->direction & direction))
      continue;
    struct copy_request request = {.upload = direction == MAPWISE_TO,
                                   .host = array->rows,
                                   .device_memory = chunk->data[i],
                                   .bytes = chunk->count * array->rows.width,
                                   .device = stream->device,
                                   .call = stream->call};
    request.host.first += chunk->first * array->rows.stride;
    status = device_copy_as_planned(request, plan_for(stream, array), stream->pinned);
  }
  active_recorder()->leave_library();
  return status;
}

mapwise_status stream_run_in_turn(const struct stream *stream) {
  mapwise_chunk chunk = {0};
  char *next = stream->device_memory;
  for (size_t i = 0; i < stream->array_count; i++) {
    chunk.data[i] = next;
    next += room_in_slot(stream, &stream->arrays[i]);
  }
  mapwise_status status = MAPWISE_OK;
  for (; chunk.first < stream->elements && !status; chunk.first += chunk.count) {
    chunk.count = min_size(stream->plan.staging.chunk, stream->elements - chunk.first);
    status = copy_chunk(stream, &chunk, MAPWISE_TO);
    if (!status)
      status = call_chunk_function(stream, &chunk);
    if (!status)
      status = copy_chunk(stream, &chunk, MAPWISE_FROM);
  }
  return status;
}
