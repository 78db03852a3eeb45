#include "base/basics.h"
#include "base/span.h"
#include "library/flow.h"
#include "library/pool.h"
#include "llvm/runtime/device.h"
#include "llvm/runtime/recorder.h"

/* No process can address more, and sums over all arrays cannot overflow below it. */
static const size_t largest_array = (size_t)1 << 56;

static bool make_lane(struct lane *lane, const mapwise_array *array, size_t elements) {
  size_t size = array->element_size, stride = array->stride ? array->stride : size;
  bool moves = array->direction != MAPWISE_ALLOC;
  if (size == 0 || stride < size || stride > largest_array / elements ||
      (unsigned)array->direction > MAPWISE_TOFROM || (moves && !array->host))
    return false;
  struct rows rows = {(char *)array->host, size, stride};
  *lane = (struct lane){rows, size, array->direction,
                        .staged = moves && !rows_are_pinned(rows, elements * size)};
  return true;
}

/* Whether two arrays share a byte. Columns of one matrix, with one stride, need not. */
static bool lanes_collide(const struct lane *a, const struct lane *b, size_t elements) {
  struct span first = span_of(a->rows.first, (elements - 1) * a->rows.stride + a->rows.width);
  struct span second = span_of(b->rows.first, (elements - 1) * b->rows.stride + b->rows.width);
  if (!span_size(span_overlap(first, second)))
    return false;
  size_t stride = a->rows.stride;
  size_t distance = (second.begin % stride + stride - first.begin % stride) % stride;
  return stride != b->rows.stride || distance < a->rows.width || distance + b->rows.width > stride;
}

static bool make_lanes(struct lane *lanes, const mapwise_array *arrays, size_t count,
                       size_t elements) {
  for (size_t i = 0; i < count; i++) {
    if (!make_lane(&lanes[i], &arrays[i], elements))
      return false;
    for (size_t j = 0; j < i; j++)
      if (lanes[i].direction && lanes[j].direction &&
          (lanes[i].direction | lanes[j].direction) & MAPWISE_FROM &&
          lanes_collide(&lanes[i], &lanes[j], elements))
        return false;
  }
  return true;
}

static struct demand demand_of(const struct flow *flow, const mapwise_stream_options *options) {
  struct demand demand = {.elements = flow->elements,
                          .arrays = flow->lane_count,
                          .options = options ? *options : (mapwise_stream_options){0}};
  for (size_t i = 0; i < flow->lane_count; i++) {
    const struct lane *lane = &flow->lanes[i];
    demand.element_size += lane->element_size;
    demand.moved_size += lane->direction ? lane->element_size : 0;
    demand.pageable_size += lane->staged ? lane->element_size : 0;
  }
  return demand;
}

/* IN_TURN copies every chunk of an array by one plan, so that its memory is known beforehand. */
static struct plan lane_plan(const struct flow *flow, const struct lane *lane) {
  enum host_memory memory = !lane->staged                           ? HOST_PINNED
                            : lane->rows.stride == lane->rows.width ? HOST_PAGEABLE
                                                                    : HOST_SCATTERED;
  return plan_copy(flow->plan.chunk * lane->element_size, memory, (int)flow->plan.threads,
                   flow->plan.pinned_bytes);
}

static size_t pinned_bytes_for(const struct flow *flow) {
  if (flow->plan.method != IN_TURN)
    return flow->plan.pinned_bytes;
  size_t bytes = 0;
  for (size_t i = 0; i < flow->lane_count; i++)
    bytes = max_size(bytes, lane_plan(flow, &flow->lanes[i]).pinned_bytes);
  return bytes;
}

static mapwise_status copy_chunk(const struct flow *flow, const mapwise_chunk *chunk,
                                 mapwise_direction direction) {
  mapwise_status status = MAPWISE_OK;
  active_recorder()->enter_library(flow->call);
  for (size_t i = 0; i < flow->lane_count && !status; i++) {
    const struct lane *lane = &flow->lanes[i];
    if (!(lane->direction & direction))
      continue;
    struct rows rows = lane->rows;
    rows.first += chunk->first * rows.stride;
    status = flow_copy(direction == MAPWISE_TO, chunk->data[i], rows, chunk->count * rows.width,
                       flow->device, lane_plan(flow, lane), flow->pinned, flow->call);
  }
  active_recorder()->leave_library();
  return status;
}

static mapwise_status run_in_turn(const struct flow *flow) {
  mapwise_chunk chunk = {0};
  char *next = flow->device_memory;
  for (size_t i = 0; i < flow->lane_count; i++) {
    chunk.data[i] = next;
    next += lane_bytes(&flow->lanes[i], flow->plan.chunk);
  }
  mapwise_status status = MAPWISE_OK;
  for (; chunk.first < flow->elements && !status; chunk.first += chunk.count) {
    chunk.count = min_size(flow->plan.chunk, flow->elements - chunk.first);
    status = copy_chunk(flow, &chunk, MAPWISE_TO);
    if (!status)
      status = flow_call(flow->function, &chunk, flow->context, flow->device);
    if (!status)
      status = copy_chunk(flow, &chunk, MAPWISE_FROM);
  }
  return status;
}

static mapwise_status run_with_buffers(struct flow *flow) {
  struct buffer *pinned = NULL, *on_device = NULL;
  active_recorder()->enter_library(flow->call);
  mapwise_status status = pool_take(&pinned, PINNED_MEMORY, pinned_bytes_for(flow), flow->device);
  if (!status)
    status = pool_take(&on_device, DEVICE_MEMORY, flow->plan.device_bytes, flow->device);
  active_recorder()->leave_library();

  if (!status) {
    flow->pinned = pinned ? pinned->data : NULL;
    flow->device_memory = on_device ? on_device->data : NULL;
    status = flow->plan.method == IN_TURN ? run_in_turn(flow) : flow_run(flow);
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
  struct lane lanes[MAPWISE_MAX_ARRAYS];
  if (!make_lanes(lanes, arrays, array_count, element_count))
    return MAPWISE_INVALID_ARGUMENT;

  struct flow flow = {.lanes = lanes,
                      .lane_count = array_count,
                      .elements = element_count,
                      .device = device,
                      .function = function,
                      .context = context,
                      .call = THIS_CALL};
  struct demand demand = demand_of(&flow, options);
  do {
    status = plan_stream(&demand, &flow.plan);
    if (status)
      return status;
    for (size_t i = 0; i < array_count && flow.plan.method == IN_PLACE; i++)
      lanes[i].staged = true;
    status = run_with_buffers(&flow);
  } while (status == MAPWISE_NO_DEVICE_MEMORY && plan_for_less_memory(&demand, &flow.plan));
  return status;
}
