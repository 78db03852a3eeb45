#include "inside/boost/allocations.h"

#include "base/basics.h"
#include "base/span.h"
#include "inside/boost/counts.h"
#include "inside/boost/other_users.h"
#include "inside/boost/spin.h"
#include "inside/boost/threads.h"
#include "ledger/rank.h"

#include <pthread.h>
#include <unistd.h>

enum { MOST_KEPT_BLOCKS = 256, FREE_MEMORY_DIVISOR = 8 };
/* A block is kept for about a second. */
enum { TICK_MICROSECONDS = 100000, TICKS_KEPT = 10 };

struct device_block {
  struct span span;
  CUcontext context;
  uint64_t freed_at_tick;
  struct device_block *next;
};

static struct {
  pthread_mutex_t lock;
  pthread_cond_t something_kept;
  struct span_set in_use;
  struct device_block *kept; /* The newest comes first. */
  size_t kept_blocks, kept_bytes;
  uint64_t tick;
  _Atomic bool has_timer;
  bool stopped;
} cache = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};

/* Held while blocks go back to the driver, so that a call which needs them can wait for that. */
static pthread_mutex_t release_lock = PTHREAD_MUTEX_INITIALIZER;

/* The driver packs smaller blocks into shared pages of 2 MiB. */
static bool has_own_pages(size_t bytes) {
  return bytes > MIB;
}

/* What the driver really sets aside. */
static size_t footprint(size_t bytes) {
  return round_up(bytes, has_own_pages(bytes) ? 2 * MIB : 512);
}

static struct device_block *unlink_kept(struct device_block **link) {
  struct device_block *block = *link;
  *link = block->next;
  cache.kept_blocks--;
  cache.kept_bytes -= span_size(block->span);
  return block;
}

/* Frees the blocks that have been kept for at least `ticks` ticks. */
static void release_older(uint64_t ticks) {
  pthread_mutex_lock(&release_lock);
  for (;;) {
    pthread_mutex_lock(&cache.lock);
    struct device_block **link = &cache.kept;
    while (*link && cache.tick - (*link)->freed_at_tick < ticks)
      link = &(*link)->next;
    struct device_block *block = *link ? unlink_kept(link) : NULL;
    pthread_mutex_unlock(&cache.lock);
    if (!block)
      break;
    CUcontext previous = NULL;
    cuda.cuCtxGetCurrent(&previous);
    cuda.cuCtxSetCurrent(block->context);
    cuda.cuMemFree_v2(block->span.begin);
    cuda.cuCtxSetCurrent(previous);
    free(block);
  }
  pthread_mutex_unlock(&release_lock);
}

void allocations_release(void) {
  if (boost_is_on)
    release_older(0);
}

void allocations_stop_keeping(void) {
  if (!boost_is_on)
    return;
  pthread_mutex_lock(&cache.lock);
  cache.stopped = true;
  pthread_mutex_unlock(&cache.lock);
  release_older(0);
}

void allocations_notice_new_library(void) {
  if (boost_is_on && cache.has_timer && process_has_other_cuda_users())
    allocations_stop_keeping();
}

bool allocations_make_room(CUresult result, unsigned attempt) {
  if (result != CUDA_ERROR_OUT_OF_MEMORY || !boost_is_on)
    return false;
  /* Other ranks may share the GPU, and what they keep takes a moment to come back. */
  if (attempt > (mpi_ranks() > 1 ? TICKS_KEPT + 2 : 0))
    return false;
  if (attempt > 0)
    usleep(TICK_MICROSECONDS);
  release_older(0);
  return true;
}

static void *run_timer(void *unused) {
  for (;;) {
    pthread_mutex_lock(&cache.lock);
    while (!cache.kept)
      pthread_cond_wait(&cache.something_kept, &cache.lock);
    pthread_mutex_unlock(&cache.lock);
    usleep(TICK_MICROSECONDS);
    pthread_mutex_lock(&cache.lock);
    cache.tick++;
    pthread_mutex_unlock(&cache.lock);
    release_older(TICKS_KEPT);
  }
  return NULL;
}

/* The exit handler runs before the driver's own, so the timer never calls a driver that is gone. */
static bool has_timer(void) {
  if (!cache.has_timer && !cache.stopped) {
    cache.has_timer =
        atexit(allocations_stop_keeping) == 0 && start_thread(run_timer, NULL, "mapwise-free");
    cache.stopped = !cache.has_timer;
  }
  return cache.has_timer;
}

/* Asking the driver is slow, so the answer serves for a while. */
static size_t most_kept_bytes(CUcontext context) {
  static _Thread_local struct {
    CUcontext context;
    uint64_t until;
    size_t free_bytes;
  } known;
  uint64_t now = clock_nanoseconds();
  if (known.context != context || now > known.until) {
    size_t total;
    if (cuda.cuMemGetInfo_v2(&known.free_bytes, &total) != CUDA_SUCCESS)
      known.free_bytes = 0;
    known.context = context;
    known.until = now + 1000 * (uint64_t)TICK_MICROSECONDS;
  }
  return known.free_bytes / FREE_MEMORY_DIVISOR;
}

/* Two things that the driver does not promise, but does, and that programs have come to rely on: a
 * free waits for all work on the device, and new pages hold zeros. */
static bool imitate_free(struct span block) {
  return cuda.cuCtxSynchronize() == CUDA_SUCCESS &&
         (!has_own_pages(span_size(block)) ||
          (cuda.cuMemsetD8Async(block.begin, 0, span_size(block), NULL) == CUDA_SUCCESS &&
           spin_then_synchronize(NULL, NULL) == CUDA_SUCCESS));
}

static bool keep(struct device_block *block) {
  if (process_has_other_cuda_users()) {
    allocations_stop_keeping();
    return false;
  }
  CUcontext context;
  if (cuda.cuCtxGetCurrent(&context) || context != block->context)
    return false;
  size_t limit = most_kept_bytes(context);
  if (span_size(block->span) > limit || !imitate_free(block->span))
    return false;
  pthread_mutex_lock(&cache.lock);
  bool kept = has_timer() && !cache.stopped && cache.kept_blocks < MOST_KEPT_BLOCKS &&
              cache.kept_bytes + span_size(block->span) <= limit;
  if (kept) {
    block->freed_at_tick = cache.tick;
    block->next = cache.kept;
    cache.kept = block;
    cache.kept_bytes += span_size(block->span);
    if (cache.kept_blocks++ == 0)
      pthread_cond_signal(&cache.something_kept);
  }
  pthread_mutex_unlock(&cache.lock);
  return kept;
}

CUresult allocation_give_back(CUdeviceptr memory) {
  if (!boost_is_on)
    return cuda.cuMemFree_v2(memory);
  pthread_mutex_lock(&cache.lock);
  struct device_block *block = span_set_find(&cache.in_use, span_at(memory));
  if (block && block->span.begin == memory)
    span_set_remove(&cache.in_use, &block->span);
  else
    block = NULL;
  bool freed_twice = false;
  for (struct device_block *kept = cache.kept; kept && !block; kept = kept->next)
    freed_twice |= kept->span.begin == memory;
  pthread_mutex_unlock(&cache.lock);
  if (block && keep(block))
    return CUDA_SUCCESS;
  free(block);
  return freed_twice ? CUDA_ERROR_INVALID_VALUE : cuda.cuMemFree_v2(memory);
}

static struct device_block *take_kept(CUcontext context, size_t bytes) {
  pthread_mutex_lock(&cache.lock);
  struct device_block **link = &cache.kept;
  while (*link && ((*link)->context != context || span_size((*link)->span) < bytes ||
                   footprint(span_size((*link)->span)) != footprint(bytes)))
    link = &(*link)->next;
  struct device_block *block = *link ? unlink_kept(link) : NULL;
  pthread_mutex_unlock(&cache.lock);
  return block;
}

/* A block that cannot be noted is simply not kept when it is freed. */
static void note_in_use(struct device_block *block) {
  pthread_mutex_lock(&cache.lock);
  /* These went with their context, or other code has freed them. */
  for (struct device_block *gone; (gone = span_set_find(&cache.in_use, block->span)); free(gone))
    span_set_remove(&cache.in_use, &gone->span);
  if (!span_set_add(&cache.in_use, &block->span))
    free(block);
  pthread_mutex_unlock(&cache.lock);
}

CUresult allocation_take(CUdeviceptr *memory, size_t bytes) {
  CUcontext context = NULL;
  if (!boost_is_on || !memory || !bytes || cuda.cuCtxGetCurrent(&context) || !context)
    return cuda.cuMemAlloc_v2(memory, bytes);
  COUNT(allocations, 1);
  struct device_block *block = take_kept(context, bytes);
  if (block) {
    COUNT(reused_allocations, 1);
    *memory = block->span.begin;
  } else {
    CUresult result = cuda.cuMemAlloc_v2(memory, bytes);
    if (result || !(block = malloc(sizeof *block)))
      return result;
    *block = (struct device_block){{*memory, *memory + bytes}, context};
  }
  note_in_use(block);
  return CUDA_SUCCESS;
}
