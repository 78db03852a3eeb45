#include "transfer/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

/* A slot numbers its tasks through all its chunks. Those from `taken` up to `opened` are free to
 * take. Whoever finishes a stage's last task sets `chunk` and `stage`, and then opens the next. */
struct pipeline_slot {
  _Alignas(64) atomic_size_t taken;
  atomic_size_t opened, finished, chunk, stage;
};

struct pipeline_progress {
  const struct pipeline *pipeline;
  pthread_t caller;
  atomic_int failure;
  atomic_size_t next_chunk, chunks_done;
  _Alignas(64) atomic_size_t running[MAX_STAGES];
  struct pipeline_slot slots[MAX_SLOTS];
};

/* A slot's next task as one thread saw it. It still holds if `taken` has not moved. */
struct pipeline_candidate {
  size_t slot, taken, opened, chunk, stage;
};

static void open_stage(const struct pipeline *pipeline, struct pipeline_slot *slot, size_t stage) {
  atomic_store_explicit(&slot->stage, stage, memory_order_relaxed);
  slot->opened += pipeline->stages[stage].pieces;
}

static void start_next_chunk(struct pipeline_progress *progress, struct pipeline_slot *slot) {
  size_t chunk = progress->next_chunk++;
  if (chunk >= progress->pipeline->chunks)
    return;
  atomic_store_explicit(&slot->chunk, chunk, memory_order_relaxed);
  open_stage(progress->pipeline, slot, 0);
}

static bool may_take(const struct pipeline_progress *progress, size_t index) {
  const struct pipeline_stage *stage = &progress->pipeline->stages[index];
  return (!stage->callers_only || pthread_equal(progress->caller, pthread_self())) &&
         (!stage->most_threads || progress->running[index] < stage->most_threads);
}

/* The task to do next: device stages before host copies, then the oldest chunk. */
static bool choose(const struct pipeline_progress *progress, unsigned skipped_stages,
                   struct pipeline_candidate *best) {
  bool found = false, best_is_limited = false;
  for (size_t i = 0; i < progress->pipeline->slots; i++) {
    const struct pipeline_slot *slot = &progress->slots[i];
    struct pipeline_candidate next = {.slot = i, .taken = slot->taken};
    next.opened = slot->opened;
    next.chunk = slot->chunk;
    next.stage = slot->stage;
    if (next.taken >= next.opened || skipped_stages >> next.stage & 1 ||
        !may_take(progress, next.stage))
      continue;
    bool limited = progress->pipeline->stages[next.stage].most_threads > 0;
    if (!found || (limited == best_is_limited ? next.chunk < best->chunk : limited)) {
      *best = next;
      best_is_limited = limited;
      found = true;
    }
  }
  return found;
}

static void leave_stage(struct pipeline_progress *progress, size_t index) {
  if (progress->pipeline->stages[index].most_threads)
    progress->running[index]--;
}

static bool take(struct pipeline_progress *progress, struct pipeline_candidate next) {
  size_t limit = progress->pipeline->stages[next.stage].most_threads;
  bool taken = (!limit || progress->running[next.stage]++ < limit) &&
               atomic_compare_exchange_strong(&progress->slots[next.slot].taken, &next.taken,
                                              next.taken + 1);
  if (!taken)
    leave_stage(progress, next.stage);
  return taken;
}

static void finish(struct pipeline_progress *progress, struct pipeline_candidate done) {
  struct pipeline_slot *slot = &progress->slots[done.slot];
  if (++slot->finished < done.opened)
    return;
  if (done.stage + 1 < progress->pipeline->stage_count) {
    open_stage(progress->pipeline, slot, done.stage + 1);
  } else {
    start_next_chunk(progress, slot);
    progress->chunks_done++;
  }
}

bool pipeline_step(struct pipeline_progress *progress) {
  const struct pipeline *pipeline = progress->pipeline;
  unsigned skipped_stages = 0;
  for (struct pipeline_candidate next;
       !progress->failure && choose(progress, skipped_stages, &next);) {
    if (!take(progress, next))
      continue;
    const struct pipeline_stage *stage = &pipeline->stages[next.stage];
    size_t piece = stage->pieces - (next.opened - next.taken);
    int result =
        stage->run(pipeline->context, (struct pipeline_task){next.chunk, next.slot, piece});
    if (result > 0)
      atomic_compare_exchange_strong(&progress->failure, &(int){0}, result);
    leave_stage(progress, next.stage);
    if (result == 0)
      finish(progress, next);
    if (result != TASK_NOT_READY)
      return true;
    /* The device works in order, so the stage's later chunks are not ready either. */
    progress->slots[next.slot].taken = next.taken;
    skipped_stages |= 1U << next.stage;
  }
  return false;
}

bool pipeline_is_over(const struct pipeline_progress *progress) {
  return progress->failure || progress->chunks_done == progress->pipeline->chunks;
}

/* Tasks take microseconds, less than waking a sleeping thread does. */
void pipeline_work(struct pipeline_progress *progress) {
  for (unsigned spins = 0; !pipeline_is_over(progress);) {
    if (pipeline_step(progress))
      spins = 0;
    else if (++spins % 64 == 0)
      sched_yield();
    else
      spin_pause();
  }
}

void pipeline_add_stage(struct pipeline *pipeline, bool needed, struct pipeline_stage stage) {
  if (needed)
    pipeline->stages[pipeline->stage_count++] = stage;
}

int pipeline_run(const struct pipeline *pipeline) {
  struct pipeline_progress progress = {.pipeline = pipeline, .caller = pthread_self()};
  for (size_t i = 0; i < pipeline->slots; i++)
    start_next_chunk(&progress, &progress.slots[i]);
  pipeline->team(&progress, pipeline->threads);
  return progress.failure;
}
