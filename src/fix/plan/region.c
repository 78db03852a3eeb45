/* One region: whether an array can stay on the device around some statements, and its directives.
 * The map clauses within it stay as they are, and copy nothing once the array is present. */
#include "fix/plan/planner.h"

static void add_directive(struct attempt *attempt, const struct visit *visit,
                          enum insertion_kind kind, struct insertion item) {
  item.kind = kind;
  g_array_append_vals(attempt->region->directives, &(struct placed){visit, item}, 1);
}

/* The item as it is written where the region ends. Its pointer is kept in a variable if need be. */
static bool spell_end(struct attempt *attempt, struct resident *resident, const struct visit *visit,
                      struct moment moment, struct insertion *end) {
  const struct flow *flow = attempt->planner->flow;
  const struct visit *first = attempt->region->first;
  struct insertion *item = &resident->item;
  const struct value *pointer = resident->pointer;
  struct name start = name_pointer(view_before(flow, first), pointer, item->base);
  const struct viewpoint view = {flow, visit, moment};
  struct name now = name_pointer(view, pointer, item->base);
  if (!now.text || strcmp(now.text, item->base) != 0 ||
      !poly_equal(now.value->number, start.value->number)) {
    item->element = start.element;
    start.is_array = false;
    if (start.value->maybe_null)
      return false;
  }
  struct insertion words =
      spell_item(view, &start, &attempt->region->section, &attempt->selectors, attempt->model);
  *end = *item;
  end->bounds = words.bounds;
  end->clauses = words.clauses;
  end->getters = words.getters;
  return words.base;
}

static bool add_ends(struct attempt *attempt, struct resident *resident) {
  const struct region *region = attempt->region;
  struct insertion *item = &resident->item, end;
  /* Clang 19 crashes on a call that may throw in a section of `target data`. */
  if (is_structured(attempt) && !item->may_throw) {
    add_directive(attempt, region->first, DATA_REGION, *item);
    return true;
  }
  if (attempt->selectors.loop_test)
    return give_up(attempt, "has bounds that may be valid only within the loop",
                   region->first->node->position);
  /* The first round finds out whether the pointer needs a variable. */
  for (int round = 0; round < 2; round++) {
    FOR_EACH(const struct visit, tail, attempt->tails) {
      const struct visit *place =
          tail->node->kind == BLOCK_NODE &&
                  takes_directives(attempt->planner, tail->children->pdata[0])
              ? tail->children->pdata[0]
              : tail;
      if (!spell_end(attempt, resident, tail, tail->before, &end))
        return give_up(attempt, "has bounds that cannot be named at the jump",
                       tail->node->position);
      if (round)
        add_directive(attempt, place, EXIT_BEFORE, end);
    }
    if (region->last->falls_through &&
        !spell_end(attempt, resident, region->last, region->last->after, &end))
      return give_up(attempt, "has bounds that can no longer be named after the statement",
                     region->last->node->position);
  }
  add_directive(attempt, region->first, ENTER_BEFORE, *item);
  if (region->last->falls_through)
    add_directive(attempt, region->last, EXIT_AFTER, end);
  return true;
}

static void gather_uses(struct attempt *attempt) {
  struct region *region = attempt->region;
  FOR_EACH(struct array_use, use, attempt->array->uses) {
    if (!region_holds(region, use->mapping->visit))
      continue;
    region->objects |= use->objects;
    g_ptr_array_add(attempt->uses, use);
  }
}

static unsigned branch_at_end(struct position position) {
  return branch_of_line(position.file, line_at(position.file, position.end - 1));
}

static bool plan_region(struct attempt *attempt) {
  struct region *region = attempt->region;
  struct position start = region->first->node->position, end = region->last->node->position;
  if (!takes_directives(attempt->planner, region->first) ||
      !takes_directives(attempt->planner, region->last) ||
      branch_at_end(start) != branch_at_end(end))
    return give_up(attempt, "is in code around which no directive can go", start);
  gather_uses(attempt);
  if (!find_tails(attempt) || !share_selectors(attempt) || !choose_residents(attempt) ||
      !place_updates(attempt))
    return false;
  decide_transfers(attempt);
  FOR_EACH(struct resident, resident, attempt->residents) {
    if (!add_ends(attempt, resident))
      return false;
  }
  return true;
}

struct region *try_region(const struct planner *planner, const struct planned_array *array,
                          GPtrArray *statements, struct obstacle *obstacle) {
  struct region region = {statements->pdata[0], statements->pdata[statements->len - 1],
                          .directives = g_array_new(false, false, sizeof(struct placed))};
  g_autoptr(GPtrArray) uses = g_ptr_array_new(), tails = g_ptr_array_new(),
                       accesses = g_ptr_array_new();
  g_autoptr(GPtrArray) residents = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) updates = g_array_new(false, false, sizeof(struct update));
  struct attempt attempt = {
      planner,           array, &region, statements, uses, tails, accesses, .residents = residents,
      .updates = updates};
  if (plan_region(&attempt))
    return g_memdup2(&region, sizeof region);
  *obstacle = attempt.obstacle;
  g_array_free(region.directives, true);
  return NULL;
}
