/* Runs every variant on every workload and problem, and writes down the results. */
#pragma once

#include "driver/device.h"
#include "driver/trial.h"

#include <glib.h>
#include <jansson.h>

struct comparison {
  GPtrArray *workloads, *variants;
  GArray *problems; /* Of struct problem. */
  struct schedule schedule;
  bool pinned;
  struct device device;
};

/* Returns a results document. A variant that cannot run gets an "unsupported" row. */
json_t *comparison_run(const struct comparison *comparison, GError **error);
