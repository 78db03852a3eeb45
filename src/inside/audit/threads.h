/* Each thread's stack, and the variables on it that are in scope. */
#pragma once

#include "base/span.h"

struct local_variable {
  struct span memory;
  const void *declared; /* A return address where its scope began. */
  bool is_array;        /* It has been mapped, or has a lost write. */
};

struct audited_thread {
  struct span stack;
  bool is_main;
  /* Only the thread itself adds and removes these. The newest comes last. */
  struct local_variable *variables;
  size_t variable_count;
};
enum { MOST_LOCAL_VARIABLES = 1 << 20 };

/* NULL for a thread that the audit did not see start. */
extern _Thread_local struct audited_thread *own_thread;

/* From now on, every new thread is known from its start. The caller becomes known now. */
void threads_start_watching(void);

/* The thread whose stack holds an address, or NULL. Needs the lock. */
struct audited_thread *thread_at(uintptr_t address);
