#include "inside/core/tracer_lock.h"

#include "base/lock.h"

/* It is taken some twenty times a construct. A mutex would cost two atomic instructions and two
 * calls each time, a sixth of the tracer's overhead. */
static struct lock lock;

void tracer_lock(void) {
  lock_take(&lock);
}

void tracer_unlock(void) {
  lock_release(&lock);
}

bool tracer_lock_is_mine(void) {
  return lock_is_mine(&lock);
}

bool tracer_lock_unless_mine(void) {
  if (tracer_lock_is_mine())
    return false;
  tracer_lock();
  return true;
}
