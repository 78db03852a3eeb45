/* What an update at one statement copies: the elements concerned, or else the whole section. */
#include "fix/plan/planner.h"

enum { MOST_PARTS = 4 };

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
  /* One element at a fixed place is either within the object or not accessed. */
  int64_t offset = 0;
  bool exists = part.certain || (poly_is_number(step->pointer->number, &offset) && offset >= 0 &&
                                 poly_is_number(step->size, &offset));
  return (fit_section(&part, whole) ||
          (exists && is_whole_object(whole, step->pointer, update.visit->before))) &&
         add_update(attempt, update, step->pointer, &part);
}

bool add_whole_update(struct attempt *attempt, struct update update, const struct flow_step *step) {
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

bool add_updates(struct attempt *attempt, struct update update, GPtrArray *accesses,
                 bool in_parts) {
  unsigned before = attempt->updates->len;
  FOR_EACH(const struct flow_step, step, accesses) {
    if (!(in_parts ? add_part : add_whole_update)(attempt, update, step) ||
        (in_parts && attempt->updates->len > before + MOST_PARTS)) {
      g_array_set_size(attempt->updates, before);
      return in_parts ? add_updates(attempt, update, accesses, false)
                      : give_up(attempt, "is used by the host where an update has no name for it",
                                step->position);
    }
  }
  return true;
}
