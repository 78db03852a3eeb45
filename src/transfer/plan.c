#include "transfer/plan.h"

#include "base/basics.h"
#include "transfer/pool.h"

#include <omp.h>
#ifdef TUNE
size_t knob(const char *name, size_t fallback);
#else
#define knob(name, fallback) (fallback)
#endif

/* More threads than this add no memory bandwidth that one link could use. */
enum { MOST_THREADS = 32 };

static const size_t smallest_staged_copy = 256 * KIB;
static const size_t largest_slot = 32 * MIB;
static const size_t larger_than_cache = 8 * MIB;

static size_t usable_threads(int limit, size_t bytes) {
  if (omp_get_active_level() >= omp_get_max_active_levels())
    return 1;
  size_t threads = min_size((size_t)omp_get_max_threads(), (size_t)omp_get_num_procs());
  /* Inside a parallel region the cores are shared with the rest of the team. */
  threads /= (size_t)omp_get_num_threads();
  threads = min_size(threads, limit > 0 ? (size_t)limit : MOST_THREADS);
  return clamp_size(bytes / knob("per_thread", 128 * KIB), 1, max_size(threads, 1));
}

static struct plan base_plan(size_t bytes, size_t threads) {
  return (struct plan){.method = OVERLAPPED,
                       .slots = threads > 1 ? knob("slots", 8) : 1,
                       .piece_bytes = clamp_size(bytes / threads / 4, 32 * KIB, knob("piece", 256 * KIB)),
                       .threads = threads,
                       .link_threads = knob("link", threads > 4 ? 2 : 1),
                       .kernel_threads = knob("kernel", threads > 4 ? 3 : 1),
                       .bypass_cache = bytes >= knob("bypass", larger_than_cache)};
}

struct plan plan_copy(size_t bytes, enum host_memory memory, int threads, size_t budget) {
  struct plan plan = base_plan(bytes, usable_threads(threads, bytes));
  bool worth_staging = bytes >= knob("smallest", smallest_staged_copy) && plan.threads > 1;
  if (memory == HOST_PINNED || (memory == HOST_PAGEABLE && !worth_staging)) {
    plan.chunk = bytes;
    plan.slots = plan.threads = 1;
    return plan;
  }
  size_t chunk = clamp_size(bytes / knob("split", 8), knob("least", 512 * KIB), knob("chunk", 4 * MIB));
  if (budget) {
    plan.slots = clamp_size(budget / BUFFER_ALIGNMENT, 1, plan.slots);
    chunk = min_size(chunk, budget / plan.slots / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT);
  }
  plan.chunk = round_up(min_size(chunk, bytes), BUFFER_ALIGNMENT);
  plan.slots = min_size(plan.slots, divide_up(bytes, plan.chunk));
  plan.pinned_bytes = plan.slots * plan.chunk;
  return plan;
}

/* Bytes a chunk: enough to hide its launches, yet small enough that the ends overlap well. */
static size_t chunk_bytes(const struct demand *demand, const struct plan *plan, size_t bytes) {
  size_t passes = clamp_size(demand->options.passes, 1, 32);
  size_t least = passes * knob("least", 512 * KIB);
  size_t most = demand->pageable_size ? knob("chunk", 6 * MIB) : knob("chunk", 12 * MIB);
  return max_size(least, min_size(bytes / knob("split", 8), most));
}

static size_t slot_bytes(const struct demand *demand, size_t element_size, size_t chunk) {
  return element_size ? element_size * chunk + demand->arrays * BUFFER_ALIGNMENT : 0;
}

static void size_buffers(const struct demand *demand, struct plan *plan) {
  size_t chunk = plan->chunk;
  plan->slots = min_size(plan->slots, divide_up(demand->elements, chunk));
  if (plan->method == IN_PLACE) {
    plan->pinned_bytes = plan->slots * slot_bytes(demand, demand->element_size, chunk);
    plan->device_bytes = 0;
  } else if (plan->method == OVERLAPPED) {
    plan->pinned_bytes = plan->slots * slot_bytes(demand, demand->pageable_size, chunk);
    plan->device_bytes = plan->slots * slot_bytes(demand, demand->element_size, chunk);
  } else {
    plan->pinned_bytes = BUFFER_ALIGNMENT;
    plan->device_bytes = slot_bytes(demand, demand->element_size, chunk);
  }
}

/* Chunks of a multiple of 64 elements keep vector loops free of ragged ends. */
static size_t tidy(size_t elements) {
  return elements > 64 ? elements / 64 * 64 : max_size(elements, 1);
}

/* Gives up chunk size first, then overlap. */
static bool fit_budget(const struct demand *demand, struct plan *plan) {
  size_t budget = demand->options.memory_budget ? demand->options.memory_budget : SIZE_MAX;
  for (;;) {
    size_buffers(demand, plan);
    /* The pool pads each of the two buffers. */
    size_t needed = plan->pinned_bytes + plan->device_bytes + 2 * (size_t)BUFFER_ALIGNMENT;
    if (needed <= budget) {
      if (plan->method == IN_TURN)
        plan->pinned_bytes += budget - needed;
      return true;
    }
    bool may_shrink = !demand->options.chunk_elements && plan->chunk > 1;
    if (may_shrink && (plan->slots == 1 || plan->chunk * demand->element_size > 16 * KIB))
      plan->chunk = tidy(plan->chunk * 3 / 4);
    else if (plan->slots > 1)
      plan->slots--;
    else if (plan->method == OVERLAPPED)
      plan->method = IN_TURN;
    else
      return false;
  }
}

mapwise_status plan_stream(const struct demand *demand, struct plan *plan) {
  size_t bytes = demand->elements * demand->element_size;
  *plan = base_plan(bytes, usable_threads(demand->options.threads, bytes));
  plan->chunk = demand->options.chunk_elements;
  if (!plan->chunk)
    plan->chunk = tidy(chunk_bytes(demand, plan, bytes) / demand->element_size);
  plan->chunk = min_size(plan->chunk, demand->elements);
  bool one_chunk = plan->chunk == demand->elements;

  bool all_pageable = demand->pageable_size == demand->moved_size;
  bool once = demand->options.passes <= 1 && demand->moved_size == demand->element_size;
  if (plan->chunk * demand->element_size > (one_chunk ? knob("whole", 2 * MIB) : largest_slot))
    plan->method = IN_TURN;
  else if (knob("inplace", once && (all_pageable || bytes <= 64 * KIB)))
    plan->method = IN_PLACE;
  else if (one_chunk && knob("turn", 0))
    plan->method = IN_TURN;

  if (!demand->pageable_size && plan->method == OVERLAPPED) {
    /* With nothing to copy on the host, threads only wait for the device. */
    plan->link_threads = knob("link", 2);
    plan->threads = min_size(plan->threads, 2 * plan->link_threads + plan->kernel_threads);
  }
  /* Each kernel of the host device wants all cores for itself. */
  if (demand->host_device)
    plan->kernel_threads = 1;
  return fit_budget(demand, plan) ? MAPWISE_OK : MAPWISE_BUDGET_TOO_SMALL;
}
