/* Finds the statements around which a region needs `target update`. The device's copy is current
 * between any two of them, and the host's copy is fetched before the host looks at it. */
#include "fix/plan/planner.h"

static bool any_writes(GPtrArray *accesses) {
  FOR_EACH(const struct flow_step, step, accesses) {
    if (step->kind == WRITE_STEP)
      return true;
  }
  return false;
}

static bool no_place(struct attempt *attempt, GPtrArray *accesses) {
  return give_up(attempt, "is used by the host where no update can go",
                 ((const struct flow_step *)accesses->pdata[0])->position);
}

/* Accesses of a statement's own, such as those of its condition, while its parts are placed apart.
 */
static bool place_own(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses) {
  const struct flow_step *last = accesses->pdata[accesses->len - 1];
  while (!visit->editable && visit->parent && visit->parent->node->kind == SEQUENCE_NODE &&
         visit != attempt->region->first)
    visit = visit->parent;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    if (!is_loop(visit->node) && visit_holds(visit, use->mapping->visit->first) &&
        use->mapping->visit->last < last->index)
      return no_place(attempt, accesses);
  }
  if (any_writes(accesses) || !takes_directives(attempt->planner, visit))
    return no_place(attempt, accesses);
  if (!is_loop(visit->node))
    return add_updates(attempt, (struct update){visit}, accesses, true);
  FOR_EACH(const struct visit, body, visit->children) {
    if (body->node != visit->node->children[visit->node->count - 1] &&
        has_uses(attempt->uses, body))
      return no_place(attempt, accesses);
    if (body->node != visit->node->children[visit->node->count - 1])
      continue;
    const struct visit *end = body->node->kind == BLOCK_NODE && body->children->len
                                  ? body->children->pdata[body->children->len - 1]
                                  : body;
    for (unsigned i = 0; body->exits && i < body->exits->len; i++)
      if (((const struct visit *)body->exits->pdata[i])->node->kind == CONTINUE_NODE)
        return no_place(attempt, accesses);
    if (!takes_directives(attempt->planner, end))
      return no_place(attempt, accesses);
    if (!add_updates(attempt, (struct update){end, .fetches_after = true}, accesses, false))
      return false;
  }
  return add_updates(attempt, (struct update){visit}, accesses, false);
}

static double cost_since(const struct attempt *attempt, unsigned first) {
  double cost = 0;
  for (unsigned i = first; i < attempt->updates->len; i++) {
    const struct update *update = &g_array_index(attempt->updates, struct update, i);
    cost += update->cost * (update->fetches + update->sends);
  }
  return cost;
}

static void restore_updates(struct attempt *attempt, const GArray *kept) {
  g_array_set_size(attempt->updates, 0);
  g_array_append_vals(attempt->updates, kept->data, kept->len);
}

static bool place(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses);

/* A function that a condition may or may not call is the better place, if it has one. */
static bool place_in_callee(struct attempt *attempt, const struct visit *body,
                            GPtrArray *accesses) {
  g_autoptr(GArray) kept = g_array_copy(attempt->updates);
  if (body->conditional && place(attempt, body, accesses))
    return true;
  restore_updates(attempt, kept);
  return false;
}

static bool place_within(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  unsigned next = 0;
  FOR_EACH(const struct visit, child, visit->children) {
    bool offloads = has_uses(attempt->uses, child);
    if (!child->editable && !offloads)
      continue;
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    for (const struct flow_step *step;
         next < accesses->len && (step = accesses->pdata[next])->index <= child->last; next++)
      g_ptr_array_add(step->index < child->first ? own : inner, (void *)step);
    if (child->is_body && !offloads && (is_loop(visit->node) || visit->node->kind == IF_NODE)) {
      if (!place_in_callee(attempt, child, inner))
        g_ptr_array_extend(own, inner, NULL, NULL);
    } else if (!place(attempt, child, inner)) {
      return false;
    }
  }
  for (; next < accesses->len; next++)
    g_ptr_array_add(own, accesses->pdata[next]);
  return !own->len || place_own(attempt, visit, own);
}

/* Around the statement or within it, whichever copies less; but never within a loop of the host's.
 */
static bool place(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses) {
  if (!accesses->len)
    return true;
  if (has_uses(attempt->uses, visit))
    return place_within(attempt, visit, accesses);
  unsigned before = attempt->updates->len;
  bool fits_around =
      takes_directives(attempt->planner, visit) && !(visit->exits && any_writes(accesses));
  bool around = fits_around ? add_updates(attempt, (struct update){visit}, accesses, true)
                            : no_place(attempt, accesses);
  if (is_loop(visit->node) || visit->node->kind == PRAGMA_NODE || visit->node->kind == TRY_NODE ||
      !visit->children->len)
    return around;
  double cost = cost_since(attempt, before);
  g_autoptr(GArray) kept = g_array_copy(attempt->updates);
  g_array_set_size(attempt->updates, before);
  bool prefers_within = visit->node->kind == BLOCK_NODE && (visit->conditional || visit->is_body);
  if (place_within(attempt, visit, accesses) &&
      (!around || cost_since(attempt, before) < cost + (prefers_within ? 1e-9 : -1e-9)))
    return true;
  restore_updates(attempt, kept);
  return around;
}

/* Lines that #if leaves out get updates of their own, within that #if, if they are statements. */
static bool place_inactive(struct attempt *attempt, const struct flow_step *step) {
  const struct visit *visit = step->visit;
  const char *code = visit->node->name;
  bool starts_statement =
      !visit->node->number && !text_matches("^(else|case|default)\\b|^[^\\w*({+#-]|# ?el", code);
  bool ends_statement = text_matches("^(\\{((?1)|[^{}])*+\\}|[^{}])*+(?<=[;}])$", code) &&
                        !text_matches("\\b(return|goto|continue)\\b", code);
  return may_edit(attempt->planner, visit) && starts_statement &&
         (step->kind == READ_STEP || ends_statement) &&
         add_whole_update(attempt, (struct update){visit}, step);
}

bool place_updates(struct attempt *attempt) {
  FOR_EACH(const struct visit, statement, attempt->statements) {
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    FOR_EACH(struct flow_step, step, attempt->accesses) {
      if (visit_holds(statement, step->index) &&
          !(is_inactive(step) && place_inactive(attempt, step)))
        g_ptr_array_add(accesses, step);
    }
    if (!place(attempt, statement, accesses))
      return false;
  }
  return true;
}
