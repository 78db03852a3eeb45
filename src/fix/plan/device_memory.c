/* How much device memory a plan holds, and which arrays give way if that is too much. */
#include "fix/plan/planner.h"

static uint64_t resident_bytes(const struct planned_array *array, const struct visit *kernel) {
  const struct region *region = region_around(array, kernel);
  return region ? region->bytes : 0;
}

static uint64_t bytes_during(const struct plan *plan, const struct visit *kernel,
                             bool with_regions) {
  uint64_t sum = 0;
  FOR_EACH(const struct planned_array, array, plan->arrays) {
    uint64_t mapped = 0;
    FOR_EACH(const struct array_use, use, array->uses) {
      if (visit_holds(use->mapping->visit, kernel->first))
        mapped += with_regions && use->trimmed ? use->used_bytes : use->mapped_bytes;
    }
    sum += MAX(mapped, with_regions ? resident_bytes(array, kernel) : 0);
  }
  return sum;
}

/* Returns the directive at which the device holds most. */
static const struct visit *find_peak(struct plan *plan) {
  const struct visit *peak = NULL, *previous = NULL;
  plan->device_bytes = plan->kernel_bytes = 0;
  FOR_EACH(const struct map_item, mapping, plan->flow->mappings) {
    if (mapping->visit == previous)
      continue;
    uint64_t bytes = bytes_during(plan, previous = mapping->visit, true);
    peak = bytes > plan->device_bytes ? mapping->visit : peak;
    plan->device_bytes = MAX(plan->device_bytes, bytes);
    plan->kernel_bytes = MAX(plan->kernel_bytes, bytes_during(plan, mapping->visit, false));
  }
  return peak;
}

/* Of the arrays that lie idle on the device at the peak, the one that saves least for its size. */
static struct planned_array *first_to_evict(const struct plan *plan, const struct visit *peak) {
  struct planned_array *worst = NULL;
  double least = G_MAXDOUBLE;
  FOR_EACH(struct planned_array, array, plan->arrays) {
    uint64_t size = resident_bytes(array, peak);
    double saving =
        (double)array->moved_bytes / (double)MAX(size, 1) * (has_uses(array->uses, peak) ? 1e9 : 1);
    if (size && saving <= least) {
      worst = array;
      least = saving;
    }
  }
  return worst;
}

bool evict_arrays(struct plan *plan, uint64_t most_bytes) {
  for (bool any = false;; any = true) {
    const struct visit *peak = find_peak(plan);
    struct planned_array *array =
        plan->device_bytes > most_bytes ? first_to_evict(plan, peak) : NULL;
    if (!array)
      return any;
    array->may_stay = false;
    g_ptr_array_set_size(array->regions, 0);
  }
}
