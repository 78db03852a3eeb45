/* One region: whether an array can stay on the device around some statements, and its directives.
 * The map clauses within it stay as they are, and copy nothing once the array is present. */
#include "fix/plan/planner.h"

static bool leaves_region(const struct attempt *attempt, const struct visit *jump) {
  FOR_EACH(const struct visit, statement, attempt->statements) {
    if (statement->exits && g_ptr_array_find(statement->exits, jump, NULL))
      return jump->node->kind != GOTO_NODE ||
             jump->node->number >= attempt->region->last->node->position.end;
  }
  return false;
}

/* The region ends before the largest statement from which every path leaves it. */
static bool find_tails(struct attempt *attempt, const struct visit *visit) {
  unsigned leaving = 0;
  for (unsigned i = 0; visit->exits && i < visit->exits->len; i++)
    leaving += leaves_region(attempt, visit->exits->pdata[i]);
  if (!leaving)
    return true;
  if (leaving == visit->exits->len && !visit->falls_through && !has_uses(attempt->uses, visit) &&
      takes_directives(attempt->planner, visit)) {
    g_ptr_array_add(attempt->tails, (void *)visit);
    return true;
  }
  if (visit->exits->pdata[0] == visit)
    return give_up(attempt, "is in use at a jump before which no directive can go",
                   visit->node->position);
  FOR_EACH(const struct visit, child, visit->children) {
    if (!child->is_body && !find_tails(attempt, child))
      return false;
  }
  return true;
}

static bool is_in_tail(const struct attempt *attempt, const struct flow_step *step) {
  FOR_EACH(const struct visit, tail, attempt->tails) {
    if (visit_holds(tail, step->index))
      return true;
  }
  return false;
}

static bool ends_program(const struct attempt *attempt, const struct visit *visit) {
  for (; region_holds(attempt->region, visit); visit = visit->parent)
    if (!visit->falls_through && !visit->exits && !has_uses(attempt->uses, visit) &&
        !is_loop(visit->node))
      return true;
  return false;
}

static bool gather_accesses(struct attempt *attempt) {
  const struct region *region = attempt->region;
  FOR_EACH(struct flow_step, step, attempt->array->steps) {
    bool concerned = !step->pointer || objects_in(attempt->array, step->pointer) & region->objects;
    if (!concerned || step->index < region->first->first || step->index > region->last->last ||
        is_in_tail(attempt, step))
      continue;
    if (step->kind == READ_STEP || step->kind == WRITE_STEP)
      g_ptr_array_add(attempt->accesses, step);
    else if (step->kind == SWITCH_DEVICE_STEP)
      return give_up(attempt, "may be used on another device", step->position);
    else if (!ends_program(attempt, step->visit))
      return give_up(attempt,
                     step->kind == BIRTH_STEP ? "is allocated anew" : "may be freed or moved",
                     step->position);
  }
  return true;
}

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
  struct name start = name_pointer(flow, first, first->before, pointer, item->base);
  struct name now = name_pointer(flow, visit, moment, pointer, item->base);
  if (!now.text || strcmp(now.text, item->base) != 0 ||
      !poly_equal(now.value->number, start.value->number)) {
    item->element = start.element;
    if (start.value->maybe_null)
      return false;
  }
  *end = *item;
  return (end->bounds =
              spell_section(flow, visit, moment, &start, &attempt->section, attempt->model));
}

static bool add_ends(struct attempt *attempt, struct resident *resident) {
  const struct region *region = attempt->region;
  struct insertion *item = &resident->item, end;
  enum node_kind kind = region->first->node->kind;
  if (region->first == region->last && !attempt->tails->len && kind != SEQUENCE_NODE) {
    add_directive(attempt, region->first, DATA_REGION, *item);
    return true;
  }
  /* The first round finds out whether the pointer needs a variable. */
  for (int round = 0; round < 2; round++) {
    FOR_EACH(const struct visit, tail, attempt->tails) {
      const struct visit *place =
          tail->node->kind == BLOCK_NODE &&
                  takes_directives(attempt->planner, tail->children->pdata[0]) &&
                  ((const struct visit *)tail->children->pdata[0])->node->kind != INACTIVE_NODE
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

static bool gather_uses(struct attempt *attempt) {
  struct region *region = attempt->region;
  FOR_EACH(struct array_use, use, attempt->array->uses) {
    if (!region_holds(region, use->mapping->visit))
      continue;
    if (use->writes && !use->mapping->from)
      return give_up(attempt, "is sent anew, to replace what a kernel wrote into its copy,",
                     use->mapping->visit->node->position);
    region->objects |= use->objects;
    g_ptr_array_add(attempt->uses, use);
  }
  return true;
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
  if (!gather_uses(attempt))
    return false;
  FOR_EACH(const struct visit, statement, attempt->statements) {
    if (statement->is_entered)
      return give_up(attempt, "is in code that a jump leads into", statement->node->position);
    if (!find_tails(attempt, statement))
      return false;
  }
  if (!gather_accesses(attempt) || !choose_residents(attempt) || !place_updates(attempt))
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
