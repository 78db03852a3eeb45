/* Runs variants on one workload and problem: timed, metered, and checked against the host. */
#pragma once

#include "variants/variant.h"

#include <mapwise/meter.h>

struct timing {
  double median, min, max;
};

struct schedule {
  size_t warmup, repeat;
};

enum { MISMATCHES_KEPT = 4 };

struct mismatch {
  const char *array; /* NULL for the scalar result. */
  size_t index;
  uint64_t actual, expected;
};

struct outcome {
  mapwise_counts counts;   /* Of the first run. */
  mapwise_counts in_place; /* The part of them that kernels carried over the link themselves. */
  struct timing seconds;
  double first_seconds; /* The first run, which pays for setting things up. */
  size_t clobbered;     /* Elements outside the used range that a run changed. */
  size_t wrong;
  struct mismatch mismatches[MISMATCHES_KEPT];
};

struct trial {
  struct job job;
  uint64_t seed;
  enum role result; /* The array that is checked, or ROLE_COUNT if there is only a scalar. */
  word *expected;
  uint64_t expected_readings;
  struct timing host_seconds;
};

/* The host memory that trial_open() takes for a job. */
size_t trial_bytes(const struct job *job);

/* Gives a described job its arrays, and computes the reference. Close the trial either way. */
mapwise_status trial_open(struct trial *trial, const struct job *job, uint64_t seed,
                          struct schedule schedule);
mapwise_status trial_run(struct trial *trial, const struct variant *variant,
                         struct schedule schedule, struct outcome *outcome);
void trial_close(struct trial *trial);

/* Sorts `seconds`. */
struct timing timing_of(double *seconds, size_t count);
