/* Finds uses of data that the program has not ordered after a `nowait` directive. Such a directive
 * stays pending until something waits for it, however early it really ended. Needs the lock. */
#pragma once

#include "inside/audit/faults.h"

/* One item of a `depend` clause, as the OpenMP runtime gets it. */
struct dependence {
  uintptr_t address;
  size_t length;
  uint8_t kind;
};

struct pending_directive;

/* The `nowait` directive that this thread is carrying out, or NULL. */
extern _Thread_local struct pending_directive *running_directive;

/* How many are pending. It may be read without the lock. */
extern _Atomic size_t pending_count;

/* `level` is that of the parallel region in which this thread meets the directive. */
struct pending_directive *ordering_add(const struct dependence *dependences, size_t count,
                                       int level);
void ordering_name(struct site_record *site);
void ordering_remove(struct pending_directive *directive);

/* Counts the directives. A taskgroup waits only for those since its start. */
uint64_t ordering_time(void);

/* The ways to wait: for this thread's directives, for those of a region and the regions within it,
 * and for those that a `depend` clause names. */
void ordering_wait_for_own(void);
void ordering_wait_for_level(int level, uint64_t since);
void ordering_wait_for(const struct dependence *dependences, size_t count);

struct data_use {
  struct span host;
  uintptr_t copy; /* 0 for the host's own, or else what tells one buffer from all others. */
  bool writes;
  bool atomic; /* By a kernel that has atomic accesses. */
  /* The clause that names the data, and its variable's element 0. NULL for host code. */
  struct site_record *site;
  uintptr_t base;
};

/* Reports a conflict with a pending directive. `who` says where the use is. */
void ordering_check(struct data_use use, const struct fault *who);
