#include "inside/boost/spin.h"

#include "base/basics.h"
#include "transfer/pipeline.h"

#include <sched.h>

/* In nanoseconds. */
static const uint64_t longest_spin = 2000000;
static const uint64_t yield_interval = 30000;
static const uint64_t slowest_free_yield = 100000; /* A slower one let another thread run. */
static const uint64_t longest_rest = 1000000000;

/* After losing its core, a thread does not spin for this many times as long as it had to wait. */
enum { REST_FACTOR = 100 };
/* Each poll takes a lock in the driver, which the threads that launch work need too. */
enum { MOST_SPINNING_THREADS = 2 };

static _Thread_local uint64_t rest_until;

uint64_t yield_core(void) {
  uint64_t start = clock_nanoseconds();
  sched_yield();
  uint64_t lost = clock_nanoseconds() - start;
  return lost > slowest_free_yield ? lost : 0;
}

bool spin_goes_on(struct spin *spin, uint64_t least) {
  uint64_t now = clock_nanoseconds();
  if (!spin->start)
    spin->start = spin->last_yield = now;
  if (now - spin->start < least)
    return true;
  if (now < rest_until || now - spin->start >= longest_spin)
    return false;
  if (now - spin->last_yield >= yield_interval) {
    uint64_t lost = yield_core();
    spin->last_yield = now + lost;
    rest_until = lost ? now + min_size(lost * REST_FACTOR, longest_rest) : 0;
  }
  return true;
}

CUresult spin_then_synchronize(CUstream stream, bool *slept) {
  static _Atomic size_t spinning_threads;
  CUresult polled = CUDA_ERROR_NOT_READY;
  if (spinning_threads++ < MOST_SPINNING_THREADS)
    for (struct spin spin = {0};
         spin_goes_on(&spin, 0) && (polled = cuda.cuStreamQuery(stream)) == CUDA_ERROR_NOT_READY;)
      spin_pause();
  spinning_threads--;
  if (slept)
    *slept = polled == CUDA_ERROR_NOT_READY;
  /* Even a finished stream needs the real call, which also prints what kernels have printed. */
  CUresult result = cuda.cuStreamSynchronize(stream);
  return result || polled == CUDA_ERROR_NOT_READY ? result : polled;
}
