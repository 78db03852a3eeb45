/* The figures are from an H200 on PCIe 5 with 16 cores. Two facts decide most of them: LLVM's
 * runtime sleeps in every wait, which costs 50 to 150 us, so several chunks must be in flight; and
 * staging is fast only while the pinned slots stay in the cache, so they must be few. */
#include "library/plan.h"

#include "base/basics.h"
#include "library/pool.h"
#include "transfer/staging.h"

#include <omp.h>

enum {
  MOST_THREADS = 32, /* More add no memory bandwidth that one link could use. */
  FEW_THREADS = 4,   /* Up to here the host's copies are the limit, not the link. */
  FEW_PASSES = 4,    /* Beyond, the launches of many chunks cost more than overlap saves. */
  TEAMS_IN_PLACE = 48,
};

static const size_t bytes_per_thread = 128 * KIB;
static const size_t smallest_chunk = 2 * MIB;
static const size_t largest_slot = 32 * MIB;
static const size_t largest_turn = 2 * GIB;
static const size_t larger_than_cache = 8 * MIB;
/* So little data that handling it again costs less than one more wait for the device. */
static const size_t cheaper_than_a_wait = 256 * KIB;

static size_t usable_threads(int limit, size_t bytes) {
  if (omp_get_active_level() >= omp_get_max_active_levels() || bytes < 2 * bytes_per_thread)
    return 1;
  size_t threads = min_size((size_t)omp_get_max_threads(), (size_t)omp_get_num_procs());
  /* Inside a parallel region the cores are shared with the rest of the team. */
  threads /= (size_t)omp_get_num_threads();
  threads = min_size(threads, limit > 0 ? (size_t)limit : MOST_THREADS);
  return clamp_size(threads, 1, bytes / bytes_per_thread);
}

static struct plan base_plan(size_t bytes, int thread_limit) {
  size_t threads = usable_threads(thread_limit, bytes);
  bool large = bytes >= larger_than_cache, few = threads <= FEW_THREADS;
  return (struct plan){.method = OVERLAPPED,
                       .slots = few ? threads + (threads > 1) : 8,
                       .piece_bytes = clamp_size(bytes / threads / 4, 32 * KIB, 256 * KIB),
                       .threads = threads,
                       .link_threads = clamp_size(threads / 2, 1, 3),
                       .kernel_threads = clamp_size(threads / 2, 1, 6),
                       .bypass_cache = {[GATHER] = large && few, [SCATTER] = large}};
}

/* Eight chunks or more overlap well. */
static size_t chunk_bytes(size_t bytes, size_t most) {
  return clamp_size(bytes / 8, smallest_chunk, most);
}

struct plan plan_copy(size_t bytes, enum host_memory memory, int threads, size_t budget) {
  struct plan plan = base_plan(bytes, threads);
  if (memory == HOST_PINNED || (memory == HOST_PAGEABLE && plan.threads == 1)) {
    plan.chunk = bytes;
    plan.slots = plan.threads = 1;
    return plan;
  }
  size_t chunk = chunk_bytes(bytes, 8 * MIB);
  plan.slots = min_size(plan.slots, 6);
  if (budget) {
    plan.slots = clamp_size(budget / BUFFER_ALIGNMENT, 1, plan.slots);
    chunk = min_size(chunk, budget / plan.slots / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT);
  }
  plan.chunk = round_up(min_size(chunk, bytes), BUFFER_ALIGNMENT);
  plan.slots = min_size(plan.slots, divide_up(bytes, plan.chunk));
  plan.pinned_bytes = plan.slots * plan.chunk;
  return plan;
}

static enum method choose_method(const struct demand *demand, size_t bytes) {
  size_t again = demand->options.passes ? demand->options.passes - 1 : 0;
  bool all_staged = demand->pageable_size == demand->moved_size;
  if ((all_staged || bytes <= cheaper_than_a_wait) && again == 0)
    return IN_PLACE;
  return again < FEW_PASSES ? OVERLAPPED : IN_TURN;
}

/* Chunks of a multiple of 64 elements keep vector loops free of ragged ends. */
static size_t tidy(size_t elements) {
  return elements > 64 ? elements / 64 * 64 : max_size(elements, 1);
}

static size_t choose_chunk(const struct demand *demand, const struct plan *plan, size_t bytes) {
  if (demand->options.chunk_elements)
    return demand->options.chunk_elements;
  size_t most = !demand->pageable_size                                    ? 30 * MIB
                : plan->method == IN_PLACE && plan->threads > FEW_THREADS ? 6 * MIB
                                                                          : 12 * MIB;
  size_t chunk = plan->method == IN_TURN ? largest_turn : chunk_bytes(bytes, most);
  return tidy(chunk / demand->element_size);
}

static size_t slot_bytes(const struct demand *demand, size_t element_size, size_t chunk) {
  return element_size ? element_size * chunk + demand->arrays * BUFFER_ALIGNMENT : 0;
}

static void size_buffers(const struct demand *demand, struct plan *plan) {
  size_t whole_slot = slot_bytes(demand, demand->element_size, plan->chunk);
  plan->slots = min_size(plan->slots, divide_up(demand->elements, plan->chunk));
  if (plan->method == IN_PLACE) {
    plan->pinned_bytes = plan->slots * whole_slot;
    plan->device_bytes = 0;
  } else if (plan->method == OVERLAPPED) {
    plan->pinned_bytes = plan->slots * slot_bytes(demand, demand->pageable_size, plan->chunk);
    plan->device_bytes = plan->slots * whole_slot;
  } else {
    /* The least that keeps the copies fast, unless the chunk's size is not ours to trade. */
    size_t share = demand->options.chunk_elements ? 0 : min_size(whole_slot / 4, largest_slot);
    plan->slots = 1;
    plan->pinned_bytes = max_size(share, BUFFER_ALIGNMENT);
    plan->device_bytes = whole_slot;
  }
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
  *plan = base_plan(bytes, demand->options.threads);
  plan->method = choose_method(demand, bytes);
  plan->chunk = min_size(choose_chunk(demand, plan, bytes), demand->elements);
  /* A lone chunk has no other to overlap with, so its copies overlap within themselves. */
  size_t largest = plan->chunk == demand->elements ? smallest_chunk : largest_slot;
  if (plan->chunk * demand->element_size > largest)
    plan->method = IN_TURN;

  if (!demand->pageable_size && plan->method == OVERLAPPED) {
    /* With nothing to copy on the host, threads only wait for the device. */
    plan->link_threads = 3;
    plan->kernel_threads = 2;
    plan->threads = min_size(plan->threads, 2 * plan->link_threads + plan->kernel_threads);
  }
  if (plan->method == IN_PLACE && plan->chunk < demand->elements)
    plan->most_teams = TEAMS_IN_PLACE;
  return fit_budget(demand, plan) ? MAPWISE_OK : MAPWISE_BUDGET_TOO_SMALL;
}

bool plan_for_less_memory(struct demand *demand, const struct plan *plan) {
  if (demand->options.chunk_elements || plan->chunk == 1 || plan->device_bytes <= largest_slot)
    return false;
  demand->options.memory_budget = plan->device_bytes / 4;
  return true;
}
