/* The driver's results: one row for each workload, problem and variant. */
#pragma once

#include "model/counts.h"

enum device_kind { HOST_DEVICE, NVIDIA_DEVICE, AMD_DEVICE };
enum result_status { RESULT_OK, RESULT_WRONG, RESULT_UNSUPPORTED };
enum host_memory { PAGEABLE_MEMORY, PINNED_MEMORY };
enum axis { INHERITED_AXIS, NO_AXIS, SIZE_AXIS, USED_AXIS, STEPS_AXIS };

struct device_info {
  struct as_loaded loaded;
  uint64_t number;
  enum device_kind kind;
  const char *name;
};

struct run_times {
  struct as_loaded loaded;
  double median, min, max;
};

struct result {
  struct as_loaded loaded;
  const char *workload, *variant;
  uint64_t size, used, offset, steps;
  enum host_memory host_memory;
  enum result_status status;
  const char *reason; /* Why it is unsupported. */
  mapwise_counts counts;
  /* The part of those bytes and transfers that libmapwise staged for kernels to use in place. */
  mapwise_counts in_place;
  uint64_t clobbered_elements;
  bool implicit_traffic;
  struct run_times seconds, host_seconds;
  double first_seconds;
  bool boost;            /* It ran under `mapwise boost`. */
  const char *directive; /* What moves the data, on one line. */
  const char *code;      /* What `mapwise show` prints. A sweep has it at its first value only. */
  uint64_t wrong_elements;
  GPtrArray *mismatches; /* Of text. */
  /* In merged results, where the row's differ from the document's. Else NULL and INHERITED_AXIS. */
  struct device_info *device;
  enum axis sweep;
};

typedef struct results {
  struct as_loaded loaded;
  struct storage *storage;
  struct device_info device;
  uint64_t warmup;
  uint64_t repeat; /* 0 where merged results differ in it. */
  enum axis sweep;
  bool interrupted; /* A signal ended the comparison before its last row. */
  GPtrArray *rows;  /* Of struct result. */
} results_t;

extern const struct schema results_schema, result_schema, device_info_schema;

/* Empty results with a storage of their own. */
struct results *results_new(void);
void results_free(struct results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results_t, results_free)

const char *device_kind_name(enum device_kind kind);
const char *result_status_name(enum result_status status);
const char *host_memory_name(enum host_memory memory);
const char *axis_name(enum axis axis);

/* The device that a row ran on, and the axis of the sweep that it is part of. */
const struct device_info *result_device(const struct results *results, const struct result *row);
enum axis result_axis(const struct results *results, const struct result *row);
/* The row's size, used or steps. */
uint64_t result_value(const struct result *row, enum axis axis);
/* The copies that the runtime made. */
uint64_t result_copies(const struct result *row);
bool device_info_equal(const struct device_info *a, const struct device_info *b);
