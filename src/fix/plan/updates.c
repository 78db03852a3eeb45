/* Finds the statements around which a region needs `target update`. The device's copy is current
 * between any two of them, and the host's copy is fetched before the host looks at it. */
#include "fix/plan/planner.h"

enum { MOST_PARTS = 4 };

const char *statement_key(const struct visit *visit) {
  struct position at = visit->node->position;
  g_autofree char *key =
      g_strdup_printf("%p %u %u %d", (void *)at.file, at.start, at.end, visit->node->kind);
  return g_intern_string(key);
}

unsigned setbacks_at(const struct planner *planner, const struct visit *visit) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(planner->setbacks, statement_key(visit)));
}

bool takes_directives(const struct planner *planner, const struct visit *visit) {
  return visit->editable && !visit->is_body && !visit->is_entered &&
         setbacks_at(planner, visit) < 2 &&
         !g_hash_table_contains(planner->flow->unfollowed, visit->function);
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

/* The words for a section of what a pointer points to, which hold before and after a statement. */
static bool spell_update(const struct attempt *attempt, struct update *update,
                         const struct value *pointer, const struct bounds *section) {
  const struct flow *flow = attempt->planner->flow;
  const struct visit *visit = update->visit;
  struct insertion spelled[2] = {0};
  for (unsigned after = update->fetches_after; after <= (update->fetches_after || update->sends);
       after++) {
    const struct viewpoint view = {
        flow, visit, {after ? visit->after.store : visit->before.store, visit->before.scope}};
    struct name name =
        name_pointer(view, pointer, attempt->parts > 1 ? NULL : attempt->model->name);
    if (!name.text || (name.value->maybe_unset && !pointer->maybe_unset))
      return false;
    /* An update of what is not on the device does nothing, so it needs no condition but its own. */
    struct value *valid = copy_value(name.value);
    valid->maybe_null = false;
    name.value = valid;
    update->item = spelled[after] = spell_item(
        view, &name, section, &(struct selectors){attempt->selectors.device}, attempt->model);
    if (!update->item.base)
      return false;
  }
  if (spelled[0].base && spelled[1].base &&
      (strcmp(spelled[0].base, spelled[1].base) != 0 ||
       strcmp(spelled[0].bounds, spelled[1].bounds) != 0 ||
       spelled[0].clauses != spelled[1].clauses))
    return false;
  /* The region's own variable saves declaring another. */
  FOR_EACH(const struct resident, resident, attempt->residents) {
    if (update->item.element && update->item.element == resident->item.element &&
        same_object(resident->pointer, pointer) &&
        strcmp(update->item.base, resident->item.base) == 0 &&
        visit->function == attempt->region->first->function)
      update->item.owner = resident->item.owner;
  }
  return true;
}

static bool add_update(struct attempt *attempt, struct update update, const struct value *pointer,
                       const struct bounds *section) {
  update.objects = objects_in(attempt->array, pointer);
  update.certain = certain_in(attempt, pointer);
  update.is_whole = section == &attempt->region->section;
  update.cost = frequency_of(attempt->array, update.visit) *
                (update.is_whole ? attempt->parts : part_share) *
                (update.visit->node->kind != INACTIVE_NODE);
  if (!spell_update(attempt, &update, pointer, section))
    return false;
  for (unsigned i = 0; i < attempt->updates->len; i++) {
    struct update *known = &g_array_index(attempt->updates, struct update, i);
    if (known->visit == update.visit && known->fetches_after == update.fetches_after &&
        strcmp(known->item.base, update.item.base) == 0 &&
        strcmp(known->item.bounds, update.item.bounds) == 0 &&
        known->item.clauses == update.item.clauses) {
      known->fetches |= update.fetches;
      known->sends |= update.sends;
      return true;
    }
  }
  g_array_append_val(attempt->updates, update);
  return true;
}

/* Whether a pointer can point only to the region's objects. */
static bool is_mapped(const struct attempt *attempt, const struct value *pointer) {
  uint32_t objects = objects_in(attempt->array, pointer) & attempt->region->objects;
  return (unsigned)__builtin_popcount(objects) == pointer->count && !pointer->maybe_foreign;
}

static bool add_part(struct attempt *attempt, struct update update, const struct flow_step *step) {
  struct bounds part = section_within(step, update.visit);
  struct range whole = attempt->region->section.range;
  if (!part.range.start || !is_mapped(attempt, step->pointer) ||
      attempt->region->section.guard_count || update.fetches_after)
    return false;
  update.sends = step->kind == WRITE_STEP;
  update.fetches = !update.sends || !part.dense;
  if (ranges_equal(part.range, whole))
    return add_update(attempt, update, step->pointer, &attempt->region->section);
  return (fit_section(&part, whole) ||
          (part.certain && is_whole_object(whole, step->pointer, update.visit->before))) &&
         add_update(attempt, update, step->pointer, &part);
}

static bool add_whole(struct attempt *attempt, struct update update, const struct flow_step *step) {
  update.sends = step->kind == WRITE_STEP;
  update.fetches = true;
  /* At the end of a loop's body, the pointer of its condition may be another. */
  if (!update.fetches_after && is_mapped(attempt, step->pointer) &&
      add_update(attempt, update, step->pointer, &attempt->region->section))
    return true;
  FOR_EACH(const struct resident, resident, attempt->residents) {
    if (may_alias(resident->pointer, step->pointer) &&
        !add_update(attempt, update, resident->pointer, &attempt->region->section))
      return false;
  }
  return true;
}

static bool add_updates(struct attempt *attempt, struct update update, GPtrArray *accesses,
                        bool in_parts) {
  unsigned before = attempt->updates->len;
  FOR_EACH(const struct flow_step, step, accesses) {
    if (!(in_parts ? add_part : add_whole)(attempt, update, step) ||
        (in_parts && attempt->updates->len > before + MOST_PARTS)) {
      g_array_set_size(attempt->updates, before);
      return in_parts ? add_updates(attempt, update, accesses, false)
                      : give_up(attempt, "is used by the host where an update has no name for it",
                                step->position);
    }
  }
  return true;
}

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
    if (!takes_directives(attempt->planner, end) || end->node->kind == INACTIVE_NODE)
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

static bool place(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses);

static bool place_within(struct attempt *attempt, const struct visit *visit, GPtrArray *accesses) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  unsigned next = 0;
  FOR_EACH(const struct visit, child, visit->children) {
    bool in_header = child->is_body && (is_loop(visit->node) || visit->node->kind == IF_NODE);
    if ((!child->editable || in_header) && !has_uses(attempt->uses, child))
      continue;
    g_autoptr(GPtrArray) inner = g_ptr_array_new();
    for (const struct flow_step *step;
         next < accesses->len && (step = accesses->pdata[next])->index <= child->last; next++)
      g_ptr_array_add(step->index < child->first ? own : inner, (void *)step);
    if (!place(attempt, child, inner))
      return false;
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
  g_array_set_size(attempt->updates, 0);
  g_array_append_vals(attempt->updates, kept->data, kept->len);
  return around;
}

/* Lines that #if leaves out get updates of their own, within that #if, if they are statements. */
static void place_inactive(struct attempt *attempt, const struct flow_step *step) {
  const struct visit *visit = step->visit;
  g_autofree char *text = text_at(visit->node->position);
  if (takes_directives(attempt->planner, visit) && has_uses(attempt->uses, visit->parent) &&
      text_matches("^[^#]*#[^#{}]*(\\{([^#{}]|(?1))*\\}[^#{}]*)*(?<=[;}] )# ?\\w+[^#]*$", text) &&
      !text_matches("\\b(return|break|continue|goto|else [^{]*#)", text))
    add_whole(attempt, (struct update){visit}, step);
}

bool place_updates(struct attempt *attempt) {
  FOR_EACH(const struct visit, statement, attempt->statements) {
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    FOR_EACH(struct flow_step, step, attempt->accesses) {
      if (visit_holds(statement, step->index) && !is_inactive(step))
        g_ptr_array_add(accesses, step);
    }
    if (!place(attempt, statement, accesses))
      return false;
  }
  FOR_EACH(const struct flow_step, step, attempt->accesses) {
    if (is_inactive(step))
      place_inactive(attempt, step);
  }
  return true;
}
