/* The ways out of a region: jumps, exceptions, and code that frees the array and exits. */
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
static bool find_jumps(struct attempt *attempt, const struct visit *visit) {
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
    if (!child->is_body && !find_jumps(attempt, child))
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

/* Ends the region before the largest statement around a step that exits or throws on every path. */
static bool end_before(struct attempt *attempt, const struct flow_step *step) {
  const struct visit *found = NULL;
  for (const struct visit *visit = step->visit; region_holds(attempt->region, visit);
       visit = visit->parent) {
    bool stops = !visit->falls_through && !visit->exits && !has_uses(attempt->uses, visit) &&
                 !is_loop(visit->node);
    if (stops && visit->function == attempt->region->first->function &&
        takes_directives(attempt->planner, visit))
      found = visit;
  }
  if (found)
    g_ptr_array_add(attempt->tails, (void *)found);
  return found;
}

static bool is_pending(const struct attempt *attempt, const struct flow_step *step) {
  return step->index >= attempt->region->first->first &&
         step->index <= attempt->region->last->last && !is_in_tail(attempt, step);
}

static bool is_concerned(const struct attempt *attempt, const struct flow_step *step) {
  return (!step->pointer || objects_in(attempt->array, step->pointer) & attempt->region->objects) &&
         is_pending(attempt, step);
}

static bool is_within_try(const struct visit *visit) {
  while ((visit = visit->parent))
    if (visit->node->kind == TRY_NODE)
      return true;
  return false;
}

bool is_structured(const struct attempt *attempt) {
  const struct region *region = attempt->region;
  for (const struct scope *scope = region->first->before.scope; scope; scope = scope->next)
    if (scope->variable->is_binding)
      return false;
  return region->first == region->last && !attempt->tails->len &&
         region->first->node->kind != SEQUENCE_NODE && !is_within_try(region->first);
}

static bool find_releases(struct attempt *attempt) {
  FOR_EACH(const struct flow_step, step, attempt->array->steps) {
    if (step->kind == READ_STEP || step->kind == WRITE_STEP || !is_concerned(attempt, step))
      continue;
    if (step->kind == SWITCH_DEVICE_STEP)
      return give_up(attempt, "may be used on another device", step->position);
    if (!end_before(attempt, step))
      return give_up(attempt,
                     step->kind == BIRTH_STEP ? "is allocated anew" : "may be freed or moved",
                     step->position);
  }
  return true;
}

bool find_tails(struct attempt *attempt) {
  FOR_EACH(const struct visit, statement, attempt->statements) {
    if (statement->is_entered)
      return give_up(attempt, "is in code that a jump leads into", statement->node->position);
    if (!find_jumps(attempt, statement))
      return false;
  }
  FOR_EACH(const struct flow_step, stop, attempt->planner->flow->stops) {
    if (stop->kind == THROW_STEP && is_pending(attempt, stop) &&
        is_within_try(attempt->region->first) && !end_before(attempt, stop))
      return give_up(attempt, "is in use where an exception is thrown", stop->position);
  }
  if (!find_releases(attempt))
    return false;
  FOR_EACH(struct flow_step, step, attempt->array->steps) {
    if (is_concerned(attempt, step))
      g_ptr_array_add(attempt->accesses, step);
  }
  return true;
}
