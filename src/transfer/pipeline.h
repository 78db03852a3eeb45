/* Moves chunks through a row of stages, with every thread taking whichever task is ready.
 *
 * A chunk holds one of a few slots from its first stage to its last. Host copies are cut into
 * pieces that all threads share; stages that wait for the device take only a few threads, so the
 * others keep copying. There is no lock: a thread that loses its core holds up only its own task.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { MAX_SLOTS = 32, MAX_STAGES = 5 };

/* What a task of a `callers_only` stage with one piece may return, to be tried again later. */
enum { TASK_NOT_READY = -1 };

struct pipeline_task {
  size_t chunk, slot, piece;
};

struct pipeline_stage {
  /* Returns 0, or a positive code that ends the pipeline. */
  int (*run)(void *context, struct pipeline_task task);
  size_t pieces;       /* Tasks per chunk. */
  size_t most_threads; /* 0 for no limit. Limited stages go first, to keep the device busy. */
  bool callers_only;   /* No thread but the one that called pipeline_run() may take it. */
};

struct pipeline_progress;

/* Works on a pipeline with up to `threads` threads, the caller among them. It returns when the
 * pipeline is over and no other thread uses `progress` any more. */
typedef void team_function(struct pipeline_progress *progress, size_t threads);

struct pipeline {
  struct pipeline_stage stages[MAX_STAGES];
  size_t stage_count, chunks, slots, threads;
  team_function *team;
  void *context;
};

/* Appends a stage, if it is `needed`. */
void pipeline_add_stage(struct pipeline *pipeline, bool needed, struct pipeline_stage stage);

/* Returns once no task runs any more, with the first failure if there was one. */
int pipeline_run(const struct pipeline *pipeline);

/* For a team: runs one task, and returns false if none was ready. */
bool pipeline_step(struct pipeline_progress *progress);
bool pipeline_is_over(const struct pipeline_progress *progress);

/* For a team: runs tasks until the pipeline is over. */
void pipeline_work(struct pipeline_progress *progress);

/* What a thread does between two looks at something that it spins on. */
static inline void spin_pause(void) {
#ifdef __x86_64__
  __builtin_ia32_pause();
#endif
}
