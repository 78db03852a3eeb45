/* Runs every variant on every workload and problem, and writes down the results. */
#pragma once

#include "driver/device.h"
#include "driver/trial.h"
#include "model/results.h"

struct comparison {
  GPtrArray *workloads, *variants;
  GArray *problems; /* Of struct problem. */
  struct schedule schedule;
  bool pinned;
  struct device device;
};

/* A variant that cannot run gets an "unsupported" row. */
struct results *comparison_run(const struct comparison *comparison, GError **error);
