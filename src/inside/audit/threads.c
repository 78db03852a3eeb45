#include "inside/audit/threads.h"

#include "inside/core/interpose.h"
#include "inside/core/memory.h"
#include "inside/core/tracer_lock.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

_Thread_local struct audited_thread *own_thread;

static struct span_set threads;
static struct local_variable *spare_tables;
static pthread_key_t exit_key;
static bool watching;

static struct span own_stack(void) {
  pthread_attr_t attributes;
  void *lowest = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  /* Without a limit, the main stack is reported to reach down to whatever lies below it. */
  size_t usable = min_size(size, 64 * GIB);
  return span_of((char *)lowest + size - usable, usable);
}

static void add_own_thread(void) {
  struct audited_thread *thread = allocate_zeroed(sizeof *thread);
  *thread = (struct audited_thread){own_stack(), gettid() == getpid()};
  tracer_lock();
  thread->variables =
      spare_tables ? spare_tables : allocate_pages(MOST_LOCAL_VARIABLES * sizeof *spare_tables);
  spare_tables = spare_tables ? (struct local_variable *)spare_tables->declared : NULL;
  /* A fork leaves the stacks of the other threads for new ones. */
  for (struct span *lost; (lost = span_set_find(&threads, thread->stack));)
    span_set_remove(&threads, lost);
  span_set_add(&threads, &thread->stack);
  tracer_unlock();
  own_thread = thread;
  pthread_setspecific(exit_key, thread);
}

static void remove_own_thread(void *record) {
  struct audited_thread *thread = record;
  own_thread = NULL;
  tracer_lock();
  span_set_remove(&threads, &thread->stack);
  thread->variables->declared = spare_tables;
  spare_tables = thread->variables;
  tracer_unlock();
  free(thread);
}

void threads_start_watching(void) {
  pthread_key_create(&exit_key, remove_own_thread);
  add_own_thread();
  watching = true;
}

struct audited_thread *thread_at(uintptr_t address) {
  return span_set_find(&threads, span_at(address));
}

struct thread_start {
  void *(*function)(void *);
  void *argument;
};

static void *run_thread(void *request) {
  struct thread_start start = *(struct thread_start *)request;
  free(request);
  add_own_thread();
  return start.function(start.argument);
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument) {
  typeof(pthread_create) *create = ORIGINAL(pthread_create);
  if (!watching)
    return create(thread, attributes, function, argument);
  struct thread_start *start = malloc(sizeof *start);
  if (!start)
    return EAGAIN;
  *start = (struct thread_start){function, argument};
  int failure = create(thread, attributes, run_thread, start);
  if (failure)
    free(start);
  return failure;
}
