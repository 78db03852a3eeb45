/* Moves chunks through a row of stages, with every thread taking whichever task is ready.
 *
 * A chunk holds one of a few slots from its first stage to its last. Host copies are cut into
 * pieces that all threads share; stages that wait for the device take only a few threads, so the
 * others keep copying. */
#pragma once

#include <mapwise/status.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX_SLOTS = 32, MAX_STAGES = 5 };

struct task {
  size_t chunk, slot, piece;
};

struct stage {
  mapwise_status (*run)(void *context, struct task task);
  size_t pieces;       /* Tasks per chunk. */
  size_t most_threads; /* 0 for no limit. Limited stages go first, to keep the device busy. */
  bool callers_only;   /* No thread but the one that called pipeline_run() may take it. */
};

struct pipeline {
  struct stage stages[MAX_STAGES];
  size_t stage_count, chunks, slots, threads;
  void *context;
};

/* Returns once no task runs any more, with the first failure if there was one. */
mapwise_status pipeline_run(const struct pipeline *pipeline);
