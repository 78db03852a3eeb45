/* Changes to the user's own clauses: fewer directions and shorter sections. One clause serves all
 * its visits, so it keeps whatever any of them needs. */
#include "fix/plan/planner.h"

/* The same for each visit of one item, in every instance of a template. */
static const char *clause_key(const struct map_item *mapping) {
  g_autofree char *key = g_strdup_printf("%p %p %s", (void *)mapping->visit->node->pragma,
                                         (void *)mapping->item, mapping->item ? "" : mapping->name);
  return g_intern_string(key);
}

static bool may_change(const struct plan *plan, const struct array_use *use) {
  return use->array && !use->array->obstacle.reason && use->array->freedom != NO_CHANGE &&
         !use->mapping->pointer->maybe_foreign &&
         !g_hash_table_contains(plan->flow->unfollowed, use->mapping->visit->function);
}

static GHashTable *uses_by_clause(const struct plan *plan, GPtrArray *in_order) {
  GHashTable *clauses = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  FOR_EACH(const struct map_item, mapping, plan->flow->mappings) {
    GPtrArray *uses = g_hash_table_lookup(clauses, clause_key(mapping));
    if (!uses) {
      g_hash_table_insert(clauses, (void *)clause_key(mapping), uses = g_ptr_array_new());
      g_ptr_array_add(in_order, uses);
    }
    g_ptr_array_add(uses, g_hash_table_lookup(plan->uses, mapping));
  }
  return clauses;
}

void settle_trims(struct plan *plan) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GHashTable) clauses = uses_by_clause(plan, all);
  FOR_EACH(GPtrArray, uses, all) {
    bool agreed = true;
    FOR_EACH(struct array_use, use, uses) {
      if (use->array)
        describe_use(plan->flow, use, true);
      agreed = agreed && may_change(plan, use) && use->trimmed &&
               strcmp(use->trimmed, ((struct array_use *)uses->pdata[0])->trimmed) == 0;
    }
    FOR_EACH(struct array_use, use, uses) {
      if (use->array && use->trimmed && !agreed)
        describe_use(plan->flow, use, false);
      if (use->array && use->oversized && !use->trimmed)
        use->array->oversized = use->mapping->visit->node->position;
    }
  }
}

static void change_clause(struct plan *plan, GPtrArray *uses) {
  const struct array_use *first = uses->pdata[0];
  const struct map_item *mapping = first->mapping;
  struct clause_change change = {mapping->visit->node->pragma, mapping->item, mapping->name,
                                 first->trimmed};
  bool copies = false, needs_trim = false;
  FOR_EACH(const struct array_use, use, uses) {
    if (!may_change(plan, use))
      return;
    bool to = false, from = false;
    needed_directions(use, &to, &from);
    change.to |= to;
    change.from |= from;
    const struct region *region = region_around(use->array, use->mapping->visit);
    copies |= !use->mapping->is_enclosed && !region && use->array->moved_bytes;
    needs_trim |= !region || use->clobbered ||
                  !section_covers(&region->section, &(struct bounds){use->mapping->section});
  }
  change.bounds = needs_trim ? change.bounds : NULL;
  if (!copies) {
    change.to = mapping->to;
    change.from = mapping->from;
  }
  if (change.to == mapping->to && change.from == mapping->from && !change.bounds)
    return;
  g_array_append_val(plan->rewrite.clauses, change);
  const char *place = position_name(change.pragma->position);
  FOR_EACH(const struct array_use, use, uses) {
    if (change.bounds)
      add_to_summary(use->array, g_strdup_printf("is narrowed to %s at %s", change.bounds, place));
    if (change.to != mapping->to || change.from != mapping->from)
      add_to_summary(use->array, g_strdup_printf("needs only `%s` at %s",
                                                 map_word(change.to, change.from), place));
  }
}

void add_to_summary(struct planned_array *array, const char *phrase) {
  if (!g_ptr_array_find_with_equal_func(array->summary, phrase, g_str_equal, NULL))
    g_ptr_array_add(array->summary, (void *)phrase);
}

void change_clauses(struct plan *plan) {
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  g_autoptr(GHashTable) clauses = uses_by_clause(plan, all);
  FOR_EACH(GPtrArray, uses, all) {
    change_clause(plan, uses);
  }
}
