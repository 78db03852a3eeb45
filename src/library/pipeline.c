#include "library/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct slot {
  bool in_use;
  size_t chunk, stage, pieces_taken, pieces_done;
};

struct progress {
  /* Changes when a task may have become ready. Idle threads watch it, on a cache line of its own,
   * and leave the lock alone. */
  _Alignas(64) atomic_uint news;
  char rest_of_line[64 - sizeof(atomic_uint)];
  const struct pipeline *pipeline;
  pthread_t caller;
  pthread_mutex_t lock;
  struct slot slots[MAX_SLOTS];
  size_t running[MAX_STAGES];
  size_t next_chunk, chunks_done;
  mapwise_status status;
};

static void start_next_chunk(struct progress *progress, struct slot *slot) {
  bool more = progress->next_chunk < progress->pipeline->chunks;
  *slot = (struct slot){.in_use = more, .chunk = progress->next_chunk};
  progress->next_chunk += more;
}

/* The slot to work on next: device stages before host copies, then the oldest chunk. */
static struct slot *choose(struct progress *progress) {
  struct slot *best = NULL;
  bool best_is_limited = false;
  for (size_t i = 0; i < progress->pipeline->slots; i++) {
    struct slot *slot = &progress->slots[i];
    const struct stage *stage = &progress->pipeline->stages[slot->stage];
    bool limited = stage->most_threads > 0;
    if (!slot->in_use || slot->pieces_taken == stage->pieces ||
        (limited && progress->running[slot->stage] == stage->most_threads) ||
        (stage->callers_only && !pthread_equal(progress->caller, pthread_self())))
      continue;
    if (!best || (limited == best_is_limited ? slot->chunk < best->chunk : limited)) {
      best = slot;
      best_is_limited = limited;
    }
  }
  return best;
}

static void finish_task(struct progress *progress, struct slot *slot, mapwise_status status) {
  const struct stage *stage = &progress->pipeline->stages[slot->stage];
  progress->running[slot->stage]--;
  if (!progress->status)
    progress->status = status;
  bool stage_done = ++slot->pieces_done == stage->pieces;
  if (stage_done) {
    slot->pieces_taken = slot->pieces_done = 0;
    if (++slot->stage == progress->pipeline->stage_count) {
      progress->chunks_done++;
      start_next_chunk(progress, slot);
    }
  }
  if (stage_done || stage->most_threads || status)
    progress->news++;
}

/* Tasks take microseconds, less than waking a sleeping thread does. */
static void wait_for_news(struct progress *progress, unsigned seen) {
  for (unsigned spins = 1; progress->news == seen; spins++) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (spins % 64 == 0)
      sched_yield();
  }
}

static void work(struct progress *progress) {
  const struct pipeline *pipeline = progress->pipeline;
  pthread_mutex_lock(&progress->lock);
  while (!progress->status && progress->chunks_done < pipeline->chunks) {
    struct slot *slot = choose(progress);
    if (!slot) {
      unsigned seen = progress->news;
      pthread_mutex_unlock(&progress->lock);
      wait_for_news(progress, seen);
      pthread_mutex_lock(&progress->lock);
      continue;
    }
    const struct stage *stage = &pipeline->stages[slot->stage];
    struct task task = {slot->chunk, (size_t)(slot - progress->slots), slot->pieces_taken++};
    progress->running[slot->stage]++;
    pthread_mutex_unlock(&progress->lock);
    mapwise_status status = stage->run(pipeline->context, task);
    pthread_mutex_lock(&progress->lock);
    finish_task(progress, slot, status);
  }
  pthread_mutex_unlock(&progress->lock);
}

mapwise_status pipeline_run(const struct pipeline *pipeline) {
  struct progress progress = {.pipeline = pipeline,
                              .caller = pthread_self(),
                              .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP};
  for (size_t i = 0; i < pipeline->slots; i++)
    start_next_chunk(&progress, &progress.slots[i]);
  if (pipeline->threads > 1) {
#pragma omp parallel num_threads((int)pipeline->threads)
    work(&progress);
  } else {
    work(&progress);
  }
  return progress.status;
}
