#include "inside/boost/workers.h"

#include "base/basics.h"
#include "inside/boost/spin.h"
#include "inside/boost/threads.h"

#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

enum { MOST_WORKERS = 15, MOST_SHARED_COPIES = 4 };

/* In nanoseconds. */
static const uint64_t idle_before_sleep = 300000;
static const uint64_t work_before_yield = 200000;
static const uint64_t competition_remembered = 20000000;
static const uint64_t stall_before_yield = 200000;

struct shared_copy {
  _Alignas(64) struct pipeline_progress *_Atomic progress;
  atomic_int callers_core;
};

/* A worker names the copy that it looks at, so that the caller can wait until nobody does. */
struct copy_worker {
  _Alignas(64) struct pipeline_progress *_Atomic progress;
};

static struct shared_copy copies[MOST_SHARED_COPIES];
static struct copy_worker workers[MOST_WORKERS];
static atomic_size_t started, awake, wanted;
static atomic_bool cannot_start;
static _Atomic uint64_t competing_until;
static sem_t wake_up;

__attribute__((constructor)) static void prepare_semaphore(void) {
  sem_init(&wake_up, 0, 0);
}

size_t workers_available(void) {
  return min_size(usable_cores(), MOST_WORKERS + 1);
}

bool workers_compete_for_cores(void) {
  return clock_nanoseconds() < competing_until;
}

static bool help_with(struct shared_copy *copy, struct copy_worker *self) {
  struct pipeline_progress *progress = copy->progress;
  /* On the caller's core a worker would only keep it from feeding the device. */
  if (!progress || copy->callers_core == sched_getcpu())
    return false;
  self->progress = progress;
  bool helped = copy->progress == progress && pipeline_step(progress);
  self->progress = NULL;
  return helped;
}

/* A worker that loses its core in the middle of a task holds up the copy for a whole time slice, so
 * it offers the core between tasks instead. */
static void help_until_idle(struct copy_worker *self) {
  for (uint64_t last_task = clock_nanoseconds(), last_yield = last_task;;) {
    bool helped = false;
    for (size_t i = 0; i < MOST_SHARED_COPIES; i++)
      helped |= help_with(&copies[i], self);
    uint64_t now = clock_nanoseconds();
    if (helped)
      last_task = now;
    else if (now - last_task > idle_before_sleep)
      return;
    if (!helped || now - last_yield > work_before_yield) {
      uint64_t lost = yield_core();
      last_yield = now + lost;
      if (lost)
        competing_until = last_yield + competition_remembered;
    }
  }
}

static void *run_worker(void *self);

/* Waking a thread takes microseconds, so each one that wakes calls the next two. */
static void wake_one_if_wanted(void) {
  size_t count = awake;
  if (count >= wanted || (cannot_start && count >= started) ||
      !atomic_compare_exchange_strong(&awake, &count, count + 1))
    return;
  size_t index = count;
  if (!atomic_compare_exchange_strong(&started, &index, count + 1))
    sem_post(&wake_up);
  else if (!start_thread(run_worker, &workers[count], "mapwise-copy"))
    cannot_start = true;
}

static void *run_worker(void *self) {
  for (;;) {
    wake_one_if_wanted();
    wake_one_if_wanted();
    help_until_idle(self);
    awake--;
    while (sem_wait(&wake_up) != 0)
      continue;
  }
  return NULL;
}

static struct shared_copy *share(struct pipeline_progress *progress) {
  for (size_t i = 0; i < MOST_SHARED_COPIES; i++)
    if (atomic_compare_exchange_strong(&copies[i].progress, &(struct pipeline_progress *){NULL},
                                       progress))
      return &copies[i];
  return NULL;
}

/* The caller gives up its core only when it has waited for so long that a worker may need it. */
static void wait_a_moment(uint64_t *since) {
  uint64_t now = clock_nanoseconds();
  if (!*since)
    *since = now;
  if (now - *since > stall_before_yield)
    sched_yield();
  else
    spin_pause();
}

static void call_workers(struct shared_copy *copy, size_t count) {
  int core = sched_getcpu();
  if (copy->callers_core != core)
    copy->callers_core = core;
  if (wanted != count)
    wanted = count;
  wake_one_if_wanted();
}

void workers_run(struct pipeline_progress *progress, size_t threads) {
  struct shared_copy *copy = threads > 1 ? share(progress) : NULL;
  uint64_t idle_since = 0;
  while (!pipeline_is_over(progress)) {
    if (copy && !idle_since)
      call_workers(copy, threads - 1);
    if (pipeline_step(progress))
      idle_since = 0;
    else if (copy)
      wait_a_moment(&idle_since);
    else
      spin_pause();
  }
  if (!copy)
    return;
  wanted = 0;
  copy->progress = NULL;
  for (size_t i = 0; i < MOST_WORKERS; i++)
    while (workers[i].progress == progress)
      wait_a_moment(&idle_since);
}
