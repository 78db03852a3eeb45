/* What the steps of planning one region all ask about a statement. */
#include "fix/plan/planner.h"

const char *statement_key(const struct visit *visit) {
  struct position at = visit->node->position;
  g_autofree char *key =
      g_strdup_printf("%p %u %u %d", (void *)at.file, at.start, at.end, visit->node->kind);
  return g_intern_string(key);
}

unsigned setbacks_at(const struct planner *planner, const struct visit *visit) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(planner->setbacks, statement_key(visit)));
}

bool may_edit(const struct planner *planner, const struct visit *visit) {
  return visit->editable && !visit->is_body && !visit->is_entered &&
         setbacks_at(planner, visit) < 2 &&
         !g_hash_table_contains(planner->flow->unfollowed, visit->function);
}

bool takes_directives(const struct planner *planner, const struct visit *visit) {
  return may_edit(planner, visit) && visit->node->kind != INACTIVE_NODE;
}

double frequency_of(const struct planned_array *array, const struct visit *visit) {
  double frequency = 1;
  for (; visit->parent; visit = visit->parent) {
    const struct visit *outer = visit->parent;
    if (is_loop(outer->node))
      frequency *= loop_trips;
    else if (visit->conditional)
      frequency *= has_uses(array->uses, visit) ? branch_share : host_branch_share;
    if (may_leave_before(outer, visit->first) && outer->node->kind == BLOCK_NODE)
      frequency *= branch_share;
  }
  return frequency;
}

uint32_t certain_in(const struct attempt *attempt, const struct value *pointer) {
  FOR_EACH(const struct resident, resident, attempt->residents) {
    if (same_object(resident->pointer, pointer))
      return objects_in(attempt->array, resident->pointer);
  }
  return 0;
}

bool give_up(struct attempt *attempt, const char *reason, struct position position) {
  attempt->obstacle = (struct obstacle){reason, position};
  return false;
}
