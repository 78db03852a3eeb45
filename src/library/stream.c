#include "library/stream.h"

#include "base/span.h"
#include "library/pinned.h"
#include "llvm/runtime/device.h"

/* No process can address more, and sums over all arrays cannot overflow below it. */
static const size_t largest_array = (size_t)1 << 56;

static bool check_array(struct stream_array *checked, const mapwise_array *array, size_t elements) {
  size_t size = array->element_size, stride = array->stride ? array->stride : size;
  bool moves = array->direction != MAPWISE_ALLOC;
  if (size == 0 || stride < size || stride > largest_array / elements ||
      (unsigned)array->direction > MAPWISE_TOFROM || (moves && !array->host))
    return false;
  struct rows rows = {(char *)array->host, size, stride};
  bool pinned = stride == size && is_pinned(array->host, elements * size);
  *checked = (struct stream_array){rows, array->direction, .staged = moves && !pinned};
  return true;
}

/* Whether two arrays share a byte. Columns of one matrix, with one stride, need not. */
static bool arrays_overlap(const struct stream_array *a, const struct stream_array *b,
                           size_t elements) {
  struct span first = span_of(a->rows.first, (elements - 1) * a->rows.stride + a->rows.width);
  struct span second = span_of(b->rows.first, (elements - 1) * b->rows.stride + b->rows.width);
  if (!span_size(span_overlap(first, second)))
    return false;
  size_t stride = a->rows.stride;
  size_t distance = (second.begin % stride + stride - first.begin % stride) % stride;
  return stride != b->rows.stride || distance < a->rows.width || distance + b->rows.width > stride;
}

static bool check_arrays(struct stream_array *checked, const mapwise_array *arrays, size_t count,
                         size_t elements) {
  for (size_t i = 0; i < count; i++) {
    if (!check_array(&checked[i], &arrays[i], elements))
      return false;
    for (size_t j = 0; j < i; j++)
      if (checked[i].direction && checked[j].direction &&
          (checked[i].direction | checked[j].direction) & MAPWISE_FROM &&
          arrays_overlap(&checked[i], &checked[j], elements))
        return false;
  }
  return true;
}

static struct stream_shape shape_of(const struct stream *stream,
                                    const mapwise_stream_options *options) {
  struct stream_shape shape = {.elements = stream->elements,
                               .arrays = stream->array_count,
                               .options = options ? *options : (mapwise_stream_options){0}};
  for (size_t i = 0; i < stream->array_count; i++) {
    const struct stream_array *array = &stream->arrays[i];
    shape.element_size += array->rows.width;
    shape.moved_size += array->direction ? array->rows.width : 0;
    shape.pageable_size += array->staged ? array->rows.width : 0;
  }
  return shape;
}

static mapwise_status run_with_buffers(struct stream *stream) {
  bool in_turn = stream->plan.method == IN_TURN;
  size_t pinned_bytes = in_turn ? stream_pinned_bytes_in_turn(stream) : stream->plan.pinned_bytes;
  struct pool_buffer *pinned = NULL, *on_device = NULL;
  active_recorder()->enter_library(stream->call);
  mapwise_status status = pool_take(&pinned, PINNED_MEMORY, pinned_bytes, stream->device);
  if (!status)
    status = pool_take(&on_device, DEVICE_MEMORY, stream->plan.device_bytes, stream->device);
  active_recorder()->leave_library();

  if (!status) {
    stream->pinned = pinned ? pinned->data : NULL;
    stream->device_memory = on_device ? on_device->data : NULL;
    status = in_turn ? stream_run_in_turn(stream) : stream_run_overlapped(stream);
  }
  pool_give_back(on_device);
  pool_give_back(pinned);
  return status;
}

mapwise_status mapwise_stream(const mapwise_array *arrays, size_t array_count, size_t element_count,
                              mapwise_chunk_function *function, void *context, int device,
                              const mapwise_stream_options *options) {
  if (!arrays || array_count == 0 || array_count > MAPWISE_MAX_ARRAYS || !function ||
      (options && options->threads < 0))
    return MAPWISE_INVALID_ARGUMENT;
  mapwise_status status = device_check(device);
  if (status || element_count == 0)
    return status;
  struct stream_array checked[MAPWISE_MAX_ARRAYS];
  if (!check_arrays(checked, arrays, array_count, element_count))
    return MAPWISE_INVALID_ARGUMENT;

  struct stream stream = {.arrays = checked,
                          .array_count = array_count,
                          .elements = element_count,
                          .device = device,
                          .function = function,
                          .context = context,
                          .call = THIS_CALL};
  struct stream_shape shape = shape_of(&stream, options);
  do {
    status = plan_stream(&shape, &stream.plan);
    if (status)
      return status;
    for (size_t i = 0; i < array_count && stream.plan.method == IN_PLACE; i++)
      checked[i].staged = true;
    status = run_with_buffers(&stream);
  } while (status == MAPWISE_NO_DEVICE_MEMORY && plan_for_less_memory(&shape, &stream.plan));
  return status;
}
