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

/* Results that name the device and the schedule, and have no rows yet. */
struct results *comparison_empty_results(const struct comparison *comparison);
size_t comparison_row_count(const struct comparison *comparison);

/* Adds each row as it finishes, with interruptions deferred. A variant that cannot run gets an
 * "unsupported" row. */
bool comparison_run(const struct comparison *comparison, struct results *results, GError **error);

/* Takes the line that shows how far a run has come off the terminal. */
void comparison_clear_progress(void);
