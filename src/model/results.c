#include "model/results.h"

static const char *const kind_names[] = {
    [HOST_DEVICE] = "host", [NVIDIA_DEVICE] = "nvptx", [AMD_DEVICE] = "amdgpu"};
static const char *const status_names[] = {
    [RESULT_OK] = "ok", [RESULT_WRONG] = "wrong", [RESULT_UNSUPPORTED] = "unsupported"};
static const char *const memory_names[] = {
    [PAGEABLE_MEMORY] = "pageable", [PINNED_MEMORY] = "pinned"};
static const char *const axis_names[] = {
    [NO_AXIS] = "", [SIZE_AXIS] = "size", [USED_AXIS] = "used", [STEPS_AXIS] = "steps"};

static const struct field device_fields[] = {
    FIELD(struct device_info, "number", number, ALWAYS),
    CHOICE(struct device_info, "kind", kind, REQUIRED, kind_names),
    FIELD(struct device_info, "name", name, ALWAYS),
};
const struct schema device_info_schema = SCHEMA(struct device_info, device_fields);

static const struct field times_fields[] = {
    FIELD(struct run_times, "median", median, REQUIRED),
    FIELD(struct run_times, "min", min, ALWAYS),
    FIELD(struct run_times, "max", max, ALWAYS),
};
static const struct schema times_schema = SCHEMA(struct run_times, times_fields);

static const struct field result_fields[] = {
    FIELD(struct result, "workload", workload, REQUIRED),
    FIELD(struct result, "variant", variant, REQUIRED),
    FIELD(struct result, "size", size, REQUIRED),
    FIELD(struct result, "used", used, REQUIRED),
    FIELD(struct result, "offset", offset, ALWAYS),
    FIELD(struct result, "steps", steps, REQUIRED),
    CHOICE(struct result, "host_memory", host_memory, ALWAYS, memory_names),
    CHOICE(struct result, "status", status, REQUIRED, status_names),
    FIELD(struct result, "reason", reason, IF_SET),
    COUNT_FIELDS(struct result),
    FIELD(struct result, "in_place_h2d_bytes", in_place.h2d_bytes, IF_SET),
    FIELD(struct result, "in_place_d2h_bytes", in_place.d2h_bytes, IF_SET),
    FIELD(struct result, "in_place_h2d_transfers", in_place.h2d_transfers, IF_SET),
    FIELD(struct result, "in_place_d2h_transfers", in_place.d2h_transfers, IF_SET),
    FIELD(struct result, "clobbered_elements", clobbered_elements, ALWAYS),
    FIELD(struct result, "implicit_traffic", implicit_traffic, ALWAYS),
    NESTED(struct result, "seconds", seconds, REQUIRED, STRUCT_FIELD, &times_schema),
    FIELD(struct result, "first_seconds", first_seconds, ALWAYS),
    NESTED(struct result, "host_seconds", host_seconds, ALWAYS, STRUCT_FIELD, &times_schema),
    FIELD(struct result, "boost", boost, IF_SET),
    FIELD(struct result, "directive", directive, IF_SET),
    FIELD(struct result, "code", code, IF_SET),
    FIELD(struct result, "wrong_elements", wrong_elements, IF_SET),
    NESTED(struct result, "mismatches", mismatches, IF_SET, TEXT_LIST_FIELD, NULL),
    NESTED(struct result, "device", device, IF_SET, POINTER_FIELD, &device_info_schema),
    CHOICE(struct result, "sweep", sweep, IF_SET, axis_names),
};
const struct schema result_schema = SCHEMA(struct result, result_fields);

static const struct field results_fields[] = {
    NESTED(struct results, "device", device, REQUIRED, STRUCT_FIELD, &device_info_schema),
    FIELD(struct results, "warmup", warmup, ALWAYS),
    FIELD(struct results, "repeat", repeat, IF_SET),
    CHOICE(struct results, "sweep", sweep, IF_SET, axis_names),
    FIELD(struct results, "interrupted", interrupted, IF_SET),
    NESTED(struct results, "results", rows, REQUIRED, LIST_FIELD, &result_schema),
};
const struct schema results_schema = SCHEMA(struct results, results_fields);

struct results *results_new(void) {
  struct storage *storage = storage_new();
  struct results *results = schema_create(&results_schema, storage);
  results->storage = storage;
  return results;
}

void results_free(struct results *results) {
  storage_free(results->storage);
}

const char *device_kind_name(enum device_kind kind) {
  return kind_names[kind];
}

const char *result_status_name(enum result_status status) {
  return status_names[status];
}

const char *host_memory_name(enum host_memory memory) {
  return memory_names[memory];
}

const char *axis_name(enum axis axis) {
  return axis_names[axis];
}

const struct device_info *result_device(const struct results *results, const struct result *row) {
  return row->device ? row->device : &results->device;
}

enum axis result_axis(const struct results *results, const struct result *row) {
  enum axis axis = row->sweep == INHERITED_AXIS ? results->sweep : row->sweep;
  return axis == INHERITED_AXIS ? NO_AXIS : axis;
}

uint64_t result_value(const struct result *row, enum axis axis) {
  return axis == SIZE_AXIS ? row->size : axis == USED_AXIS ? row->used : row->steps;
}

uint64_t result_copies(const struct result *row) {
  uint64_t transfers = copies_made(&row->counts);
  return transfers - MIN(copies_made(&row->in_place), transfers);
}

bool device_info_equal(const struct device_info *a, const struct device_info *b) {
  return a->number == b->number && a->kind == b->kind && g_str_equal(a->name, b->name);
}
