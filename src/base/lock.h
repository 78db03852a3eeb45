/* A lock for short holds that are seldom contended. Taking it names its holder in the same
 * instruction, so a signal handler can tell whether its own thread has it. */
#pragma once

#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

struct lock {
  void *_Atomic holder;
};

static inline bool lock_try(struct lock *lock) {
  void *nobody = NULL;
  return atomic_compare_exchange_strong_explicit(&lock->holder, &nobody, __builtin_thread_pointer(),
                                                 memory_order_acquire, memory_order_relaxed);
}

static inline void lock_take(struct lock *lock) {
  for (unsigned tries = 0; !lock_try(lock); tries++)
    if (tries < 100)
      sched_yield();
    else
      usleep(50);
}

static inline void lock_release(struct lock *lock) {
  atomic_store_explicit(&lock->holder, NULL, memory_order_release);
}

static inline bool lock_is_mine(const struct lock *lock) {
  return atomic_load_explicit(&lock->holder, memory_order_relaxed) == __builtin_thread_pointer();
}
