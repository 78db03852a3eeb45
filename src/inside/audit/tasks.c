/* The OpenMP runtime's entry points for tasks and for waiting, which state a program's ordering.
 *
 * The thread that meets a `nowait` directive waits here until it has been carried out. What the
 * directive touches is then known before the program goes on, so no finding depends on timing. */
#include "inside/audit/hooked_code.h"
#include "inside/audit/ordering.h"
#include "inside/core/interpose.h"
#include "inside/core/memory.h"
#include "inside/core/modules.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/subscriber.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

typedef int task_routine(int thread, void *task);

EXPORT void *__kmpc_omp_target_task_alloc(void *location, int thread, int flags, size_t size,
                                          size_t shared_size, task_routine *routine,
                                          int64_t device);
EXPORT int __kmpc_omp_task(void *location, int thread, void *task);
EXPORT int __kmpc_omp_task_with_deps(void *location, int thread, void *task, int count,
                                     struct dependence *dependences, int other_count, void *others);
EXPORT void __kmpc_omp_taskwait_deps_51(void *location, int thread, int count,
                                        struct dependence *dependences, int other_count,
                                        void *others, int nowait);
EXPORT int __kmpc_omp_taskwait(void *location, int thread);
EXPORT void __kmpc_taskgroup(void *location, int thread);
EXPORT void __kmpc_end_taskgroup(void *location, int thread);
EXPORT void __kmpc_barrier(void *location, int thread);
EXPORT int __kmpc_cancel_barrier(void *location, int thread);
EXPORT void __kmpc_copyprivate(void *location, int thread, size_t size, void *data, void *copy,
                               int did);
int __kmpc_omp_taskyield(void *location, int thread, int part);

/* A task may depend on something that happens only later, and a kernel may wait for the host. */
static const double seconds_to_start = 0.5, seconds_to_finish = 60;

struct target_task {
  struct span task;
  task_routine *routine;
  struct pending_directive *directive; /* NULL if nobody waits for the task. */
  bool started, finished, abandoned;
};
static struct span_set tasks;
static size_t abandoned_count;

/* Whether the caller is host code whose every wait is seen. Kernels call these functions too. */
static bool is_followed(const void *caller) {
  if (!subscriber || tracer_lock_is_mine())
    return false;
  const struct hooked_module *module = hooked_module_at((uintptr_t)caller);
  struct module_place place;
  /* The offload runtime makes a task for each call such as omp_target_memcpy_async(). */
  return module ? module->first_object != NULL
                : library_calls_are_seen && module_of((uintptr_t)caller, &place) &&
                      strstr(place.name, "/libomptarget");
}

static bool may_end_wait(const void *caller) {
  const struct hooked_module *module = pending_count ? hooked_module_at((uintptr_t)caller) : NULL;
  return pending_count && !(module && module->is_image) && !tracer_lock_is_mine();
}

static int current_level(void) {
  return ORIGINAL(omp_get_level)();
}

static int run_task(int thread, void *task) {
  tracer_lock();
  struct target_task *record = span_set_find(&tasks, span_at((uintptr_t)task));
  span_set_remove(&tasks, &record->task);
  record->started = true;
  running_directive = record->directive;
  tracer_unlock();
  int result = record->routine(thread, task);
  tracer_lock();
  running_directive = NULL;
  record->finished = true;
  if (record->abandoned) {
    abandoned_count--;
    if (record->directive)
      ordering_remove(record->directive);
    free(record);
  }
  tracer_unlock();
  return result;
}

void *__kmpc_omp_target_task_alloc(void *location, int thread, int flags, size_t size,
                                   size_t shared_size, task_routine *routine, int64_t device) {
  bool followed = is_followed(__builtin_return_address(0));
  void *task = ORIGINAL(__kmpc_omp_target_task_alloc)(location, thread, flags, size, shared_size,
                                                      followed ? run_task : routine, device);
  if (followed) {
    struct target_task *record = allocate_zeroed(sizeof *record);
    *record = (struct target_task){span_at((uintptr_t)task), routine};
    tracer_lock();
    span_set_add(&tasks, &record->task);
    tracer_unlock();
  }
  return task;
}

/* Any other task counts as having waited already, which may hide a fault but never invents one. */
static struct target_task *before_submitting(void *task, const struct dependence *dependences,
                                             int count, const void *caller) {
  if (!is_followed(caller) && !may_end_wait(caller))
    return NULL;
  int level = current_level();
  tracer_lock();
  struct target_task *record = span_set_find(&tasks, span_at((uintptr_t)task));
  if (record && !abandoned_count)
    record->directive = ordering_add(dependences, (size_t)count, level);
  if (!record || !record->directive)
    ordering_wait_for(dependences, (size_t)count);
  if (record && !record->directive) {
    record->abandoned = true;
    abandoned_count++;
    record = NULL;
  }
  tracer_unlock();
  return record;
}

static void wait_for(struct target_task *record, void *location, int thread) {
  double start = clock_seconds();
  for (unsigned turns = 0; record; turns++) {
    tracer_lock();
    bool started = record->started;
    if (record->finished) {
      free(record);
      record = NULL;
    } else if (clock_seconds() - start > (started ? seconds_to_finish : seconds_to_start)) {
      record->abandoned = true;
      abandoned_count++;
      ordering_remove(record->directive);
      record->directive = NULL;
      record = NULL;
    }
    tracer_unlock();
    if (record && !started)
      ORIGINAL(__kmpc_omp_taskyield)(location, thread, 0);
    if (record && turns < 200)
      sched_yield();
    else if (record)
      nanosleep(&(struct timespec){0, 100000}, NULL);
  }
}

int __kmpc_omp_task(void *location, int thread, void *task) {
  struct target_task *record = before_submitting(task, NULL, 0, __builtin_return_address(0));
  int result = ORIGINAL(__kmpc_omp_task)(location, thread, task);
  wait_for(record, location, thread);
  return result;
}

int __kmpc_omp_task_with_deps(void *location, int thread, void *task, int count,
                              struct dependence *dependences, int other_count, void *others) {
  struct target_task *record =
      before_submitting(task, dependences, count, __builtin_return_address(0));
  int result = ORIGINAL(__kmpc_omp_task_with_deps)(location, thread, task, count, dependences,
                                                   other_count, others);
  wait_for(record, location, thread);
  return result;
}

void __kmpc_omp_taskwait_deps_51(void *location, int thread, int count,
                                 struct dependence *dependences, int other_count, void *others,
                                 int nowait) {
  before_submitting(NULL, dependences, count, __builtin_return_address(0));
  ORIGINAL(__kmpc_omp_taskwait_deps_51)(location, thread, count, dependences, other_count, others,
                                        nowait);
}

int __kmpc_omp_taskwait(void *location, int thread) {
  int result = ORIGINAL(__kmpc_omp_taskwait)(location, thread);
  if (may_end_wait(__builtin_return_address(0))) {
    tracer_lock();
    ordering_wait_for_own();
    tracer_unlock();
  }
  return result;
}

static void region_has_waited(int deeper, uint64_t since, const void *caller) {
  if (!may_end_wait(caller))
    return;
  int level = current_level() + deeper;
  tracer_lock();
  ordering_wait_for_level(level, since);
  tracer_unlock();
}

/* When this thread's open taskgroups began. */
static _Thread_local uint64_t group_starts[8];
static _Thread_local size_t group_depth;

void __kmpc_taskgroup(void *location, int thread) {
  if (group_depth++ < COUNT_OF(group_starts))
    group_starts[group_depth - 1] = ordering_time();
  ORIGINAL(__kmpc_taskgroup)(location, thread);
}

void __kmpc_end_taskgroup(void *location, int thread) {
  ORIGINAL(__kmpc_end_taskgroup)(location, thread);
  /* An untied task may end its taskgroup on another thread. */
  bool is_known = group_depth && group_depth <= COUNT_OF(group_starts);
  group_depth -= group_depth > 0;
  region_has_waited(0, is_known ? group_starts[group_depth] : 0, __builtin_return_address(0));
}

void __kmpc_barrier(void *location, int thread) {
  ORIGINAL(__kmpc_barrier)(location, thread);
  region_has_waited(0, 0, __builtin_return_address(0));
}

int __kmpc_cancel_barrier(void *location, int thread) {
  int cancelled = ORIGINAL(__kmpc_cancel_barrier)(location, thread);
  region_has_waited(0, 0, __builtin_return_address(0));
  return cancelled;
}

void __kmpc_copyprivate(void *location, int thread, size_t size, void *data, void *copy, int did) {
  ORIGINAL(__kmpc_copyprivate)(location, thread, size, data, copy, did);
  region_has_waited(0, 0, __builtin_return_address(0));
}

EXPORT void mapwise_host_joined(void) {
  region_has_waited(1, 0, __builtin_return_address(0));
}
