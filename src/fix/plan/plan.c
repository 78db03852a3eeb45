/* Brings the arrays' regions together: within the device's memory, and such that every call of a
 * function wants the same directives in it. */
#include "fix/plan/planner.h"

#define FOR_EACH_PLACED(placed, region)                                                            \
  for (const struct placed *placed = (const struct placed *)(region)->directives->data;            \
       placed < (const struct placed *)(region)->directives->data + (region)->directives->len;     \
       placed++)

static void count_up(GHashTable *counts, const void *key) {
  g_hash_table_insert(counts, (void *)key,
                      GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1));
}

static void count_visits(GHashTable *counts, const struct visit *visit) {
  if (visit->node->is_whole_text || visit->node->kind == INACTIVE_NODE)
    count_up(counts, statement_key(visit));
  FOR_EACH(const struct visit, child, visit->children) {
    count_visits(counts, child);
  }
}

static const char *directive_key(const struct region *region, const struct placed *placed) {
  const struct insertion *item = &placed->insertion;
  bool is_update =
      item->kind == FETCH_BEFORE || item->kind == FETCH_AFTER || item->kind == SEND_AFTER;
  g_autofree char *key = g_strdup_printf(
      "%s %d %d%d %s%s%s %s", statement_key(placed->visit), item->kind, item->to, item->from,
      item->base, item->bounds, item->clauses, is_update ? "" : statement_key(region->last));
  return g_intern_string(key);
}

/* Counts a setback for each statement whose visits want different directives. */
static bool note_disagreements(const struct plan *plan, const struct planner *planner,
                               GHashTable *visits) {
  g_autoptr(GHashTable) wishes = g_hash_table_new(NULL, NULL),
                        disputed = g_hash_table_new(NULL, NULL);
  for (int round = 0; round < 2; round++) {
    FOR_EACH(const struct planned_array, array, plan->arrays) {
      FOR_EACH(const struct region, region, array->regions) {
        FOR_EACH_PLACED(placed, region) {
          const char *wish = directive_key(region, placed),
                     *statement = statement_key(placed->visit);
          if (round == 0)
            count_up(wishes, wish);
          else if (g_hash_table_lookup(wishes, wish) != g_hash_table_lookup(visits, statement) &&
                   g_hash_table_add(disputed, (void *)statement))
            count_up(planner->setbacks, statement);
        }
      }
    }
  }
  return g_hash_table_size(disputed);
}

static void summarize_updates(struct planned_array *array, const struct region *region, bool sent) {
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  FOR_EACH_PLACED(placed, region) {
    enum insertion_kind kind = placed->insertion.kind;
    const char *place = g_intern_string(position_name(placed->visit->node->position));
    if (placed->visit->node->kind != INACTIVE_NODE && !g_ptr_array_find(places, place, NULL) &&
        (sent ? kind == SEND_AFTER : kind == FETCH_BEFORE || kind == FETCH_AFTER))
      g_ptr_array_add(places, (void *)place);
  }
  if (!places->len)
    return;
  GString *phrase = g_string_new(sent ? "is sent after " : "comes back for ");
  g_string_append(phrase, places->pdata[0]);
  if (places->len == 2)
    g_string_append_printf(phrase, " and %s", (char *)places->pdata[1]);
  else if (places->len > 2)
    g_string_append_printf(phrase, " and %u other lines", places->len - 1);
  add_to_summary(array, g_string_free(phrase, false));
}

static void add_region(struct plan *plan, struct planned_array *array, const struct region *region,
                       GHashTable *written) {
  bool updated = false;
  const char *place = position_name(region->first->node->position);
  FOR_EACH_PLACED(placed, region) {
    struct insertion insertion = placed->insertion;
    insertion.statement = placed->visit->node;
    insertion.parent = placed->visit->parent->node;
    insertion.function = placed->visit->function;
    if (g_hash_table_add(written, (void *)directive_key(region, placed)))
      g_array_append_val(plan->rewrite.insertions, insertion);
    updated |= insertion.kind == FETCH_BEFORE && placed->visit->node->kind != INACTIVE_NODE;
  }
  if (!region->to && !region->from && !updated)
    add_to_summary(array, "never leaves the device");
  else if (region->first == region->last)
    add_to_summary(array,
                   g_strdup_printf("stays on the device around the %s at %s",
                                   is_loop(region->first->node) ? "loop" : "statement", place));
  else
    add_to_summary(array, g_strdup_printf("stays on the device from %s to line %u", place,
                                          line_at(region->last->node->position.file,
                                                  region->last->node->position.end)));
  summarize_updates(array, region, false);
  summarize_updates(array, region, true);
}

/* Whether or not the program means it, its results depend on each of those uploads. */
static void refuse_lost_writes(struct planned_array *array) {
  FOR_EACH(const struct array_use, use, array->uses) {
    const struct visit *visit = use->mapping->visit;
    if (use->writes && !use->mapping->from && array->live[visit->last] & use->objects &&
        !array->obstacle.reason)
      array->obstacle = (struct obstacle){"is changed by a kernel that does not bring it back",
                                          visit->node->position};
  }
}

void plan_changes(struct plan *plan, uint64_t most_device_bytes) {
  g_autoptr(GHashTable) setbacks = g_hash_table_new(NULL, NULL),
                        visits = g_hash_table_new(NULL, NULL);
  const struct planner planner = {plan->flow, setbacks};
  count_visits(visits, plan->flow->root);
  settle_trims(plan);
  FOR_EACH(struct planned_array, array, plan->arrays) {
    g_free(array->live);
    g_free(array->defined);
    find_liveness(plan->flow, array);
    refuse_lost_writes(array);
    g_ptr_array_set_size(array->summary, 0);
    array->may_stay = true;
  }
  settle_trims(plan);
  for (bool settled = false; !settled;) {
    FOR_EACH(struct planned_array, array, plan->arrays) {
      choose_regions(&planner, array);
    }
    settled = !note_disagreements(plan, &planner, visits);
    settled &= !evict_arrays(plan, most_device_bytes);
  }
  plan->rewrite = rewrite_new();
  g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
  FOR_EACH(struct planned_array, array, plan->arrays) {
    FOR_EACH(const struct region, region, array->regions) {
      add_region(plan, array, region, written);
    }
  }
  change_clauses(plan);
}
