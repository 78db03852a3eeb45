/* The figures are from an H200 on PCIe 5 with 16 cores. Two facts decide most of them: LLVM's
 * runtime sleeps in every wait, which costs 50 to 150 us, so several chunks must be in flight; and
 * staging is fast only while the pinned slots stay in the cache, so they must be few. */
#include "library/plan.h"

#include "base/basics.h"
#include "library/pool.h"
#include "library/team.h"

enum {
  FEW_THREADS = 4, /* Up to here the host's copies are the limit, not the link. */
  FEW_PASSES = 4,  /* Beyond, the launches of many chunks cost more than overlap saves. */
  TEAMS_IN_PLACE = 48,
};

static const size_t bytes_per_thread = 128 * KIB;
static const size_t smallest_chunk = 2 * MIB;
static const size_t largest_slot = 32 * MIB;
static const size_t largest_turn = 2 * GIB;
static const size_t larger_than_cache = 8 * MIB;
/* So little data that handling it again costs less than one more wait for the device. */
static const size_t cheaper_than_a_wait = 256 * KIB;

static struct staging_plan plan_staging(size_t bytes, int thread_limit) {
  size_t useful = bytes / bytes_per_thread;
  size_t threads = useful < 2 ? 1 : min_size(team_available_threads(thread_limit), useful);
  bool large = bytes >= larger_than_cache, few = threads <= FEW_THREADS;
  return (struct staging_plan){.slots = few ? threads + (threads > 1) : 8,
                               .piece_bytes = clamp_size(bytes / threads / 4, 32 * KIB, 256 * KIB),
                               .threads = threads,
                               .link_threads = clamp_size(threads / 2, 1, 3),
                               .cache = {[GATHER].bypass = large && few, [SCATTER].bypass = large}};
}

/* Eight chunks or more overlap well. */
static size_t chunk_bytes(size_t bytes, size_t most) {
  return clamp_size(bytes / 8, smallest_chunk, most);
}

struct copy_plan plan_copy(size_t bytes, enum host_memory memory, int threads, size_t budget) {
  struct staging_plan plan = plan_staging(bytes, threads);
  if (memory == HOST_PINNED || (memory == HOST_PAGEABLE && plan.threads == 1))
    return (struct copy_plan){0};
  size_t chunk = chunk_bytes(bytes, 8 * MIB);
  plan.slots = min_size(plan.slots, 6);
  if (budget) {
    plan.slots = clamp_size(budget / BUFFER_ALIGNMENT, 1, plan.slots);
    chunk = min_size(chunk, budget / plan.slots / BUFFER_ALIGNMENT * BUFFER_ALIGNMENT);
  }
  plan.chunk = round_up(min_size(chunk, bytes), BUFFER_ALIGNMENT);
  plan.slots = min_size(plan.slots, divide_up(bytes, plan.chunk));
  return (struct copy_plan){plan, plan.slots * plan.chunk};
}

static enum stream_method choose_method(const struct stream_shape *shape, size_t bytes) {
  size_t again = shape->options.passes ? shape->options.passes - 1 : 0;
  bool all_staged = shape->pageable_size == shape->moved_size;
  if ((all_staged || bytes <= cheaper_than_a_wait) && again == 0)
    return IN_PLACE;
  return again < FEW_PASSES ? OVERLAPPED : IN_TURN;
}

/* Chunks of a multiple of 64 elements keep vector loops free of ragged ends. */
static size_t tidy(size_t elements) {
  return elements > 64 ? elements / 64 * 64 : max_size(elements, 1);
}

static size_t choose_chunk(const struct stream_shape *shape, const struct stream_plan *plan,
                           size_t bytes) {
  if (shape->options.chunk_elements)
    return shape->options.chunk_elements;
  size_t most = !shape->pageable_size                                             ? 30 * MIB
                : plan->method == IN_PLACE && plan->staging.threads > FEW_THREADS ? 6 * MIB
                                                                                  : 12 * MIB;
  size_t chunk = plan->method == IN_TURN ? largest_turn : chunk_bytes(bytes, most);
  return tidy(chunk / shape->element_size);
}

static size_t slot_bytes(const struct stream_shape *shape, size_t element_size, size_t chunk) {
  return element_size ? element_size * chunk + shape->arrays * BUFFER_ALIGNMENT : 0;
}

static void size_buffers(const struct stream_shape *shape, struct stream_plan *plan) {
  size_t whole_slot = slot_bytes(shape, shape->element_size, plan->staging.chunk);
  plan->staging.slots =
      min_size(plan->staging.slots, divide_up(shape->elements, plan->staging.chunk));
  if (plan->method == IN_PLACE) {
    plan->pinned_bytes = plan->staging.slots * whole_slot;
    plan->device_bytes = 0;
  } else if (plan->method == OVERLAPPED) {
    plan->pinned_bytes =
        plan->staging.slots * slot_bytes(shape, shape->pageable_size, plan->staging.chunk);
    plan->device_bytes = plan->staging.slots * whole_slot;
  } else {
    /* The least that keeps the copies fast, unless the chunk's size is not ours to trade. */
    size_t share = shape->options.chunk_elements ? 0 : min_size(whole_slot / 4, largest_slot);
    plan->staging.slots = 1;
    plan->pinned_bytes = max_size(share, BUFFER_ALIGNMENT);
    plan->device_bytes = whole_slot;
  }
}

/* Gives up chunk size first, then overlap. */
static bool fit_budget(const struct stream_shape *shape, struct stream_plan *plan) {
  size_t budget = shape->options.memory_budget ? shape->options.memory_budget : SIZE_MAX;
  for (;;) {
    size_buffers(shape, plan);
    /* The pool pads each of the two buffers. */
    size_t needed = plan->pinned_bytes + plan->device_bytes + 2 * (size_t)BUFFER_ALIGNMENT;
    if (needed <= budget) {
      if (plan->method == IN_TURN)
        plan->pinned_bytes += budget - needed;
      return true;
    }
    bool may_shrink = !shape->options.chunk_elements && plan->staging.chunk > 1;
    if (may_shrink &&
        (plan->staging.slots == 1 || plan->staging.chunk * shape->element_size > 16 * KIB))
      plan->staging.chunk = tidy(plan->staging.chunk * 3 / 4);
    else if (plan->staging.slots > 1)
      plan->staging.slots--;
    else if (plan->method == OVERLAPPED)
      plan->method = IN_TURN;
    else
      return false;
  }
}

mapwise_status plan_stream(const struct stream_shape *shape, struct stream_plan *plan) {
  size_t bytes = shape->elements * shape->element_size;
  *plan = (struct stream_plan){choose_method(shape, bytes),
                               plan_staging(bytes, shape->options.threads)};
  plan->kernel_threads = clamp_size(plan->staging.threads / 2, 1, 6);
  plan->staging.chunk = min_size(choose_chunk(shape, plan, bytes), shape->elements);
  /* A lone chunk has no other to overlap with, so its copies overlap within themselves. */
  size_t largest = plan->staging.chunk == shape->elements ? smallest_chunk : largest_slot;
  if (plan->staging.chunk * shape->element_size > largest)
    plan->method = IN_TURN;

  if (!shape->pageable_size && plan->method == OVERLAPPED) {
    /* With nothing to copy on the host, threads only wait for the device. */
    plan->staging.link_threads = 3;
    plan->kernel_threads = 2;
    plan->staging.threads =
        min_size(plan->staging.threads, 2 * plan->staging.link_threads + plan->kernel_threads);
  }
  if (plan->method == IN_PLACE && plan->staging.chunk < shape->elements)
    plan->most_teams = TEAMS_IN_PLACE;
  return fit_budget(shape, plan) ? MAPWISE_OK : MAPWISE_BUDGET_TOO_SMALL;
}

bool plan_for_less_memory(struct stream_shape *shape, const struct stream_plan *plan) {
  if (shape->options.chunk_elements || plan->staging.chunk == 1 ||
      plan->device_bytes <= largest_slot)
    return false;
  shape->options.memory_budget = plan->device_bytes / 4;
  return true;
}
