#include "analysis/arrays.h"

#include "analysis/coverage.h"

/* An array that moves less than this beyond its floor, or under a tenth more, is left alone. */
enum { LEAST_EXCESS_BYTES = 64 };

/* What the findings on some clauses ask for. */
struct requests {
  bool error;
  uint64_t saved[PACK_ELEMENTS + 1]; /* By action. */
  size_t arrays;                     /* That share the saving, as those of a helper do. */
};

static enum array_action action_for(const struct finding *finding, const struct site *site) {
  switch (finding->kind) {
  case UNUSED_VARIABLE:
    return LEAVE_OUT;
  case WRONG_DIRECTION:
    return site->directive == TARGET_UPDATE ? UPDATE_LESS : CHANGE_DIRECTION;
  case OVERSIZED_RANGE:
    return NARROW_RANGE;
  default:
    return site_always_copies(site) || site->origin == FROM_API ? UPDATE_LESS : KEEP_RESIDENT;
  }
}

static GHashTable *requests_by_clause(const struct profile *profile,
                                      const struct source_clauses *clauses) {
  GHashTable *by_clause = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  FOR_EACH(const struct finding, finding, profile->findings) {
    const struct source_clause *clause = g_hash_table_lookup(clauses->by_key, finding->clause);
    if (!clause)
      continue;
    if (!g_hash_table_contains(by_clause, clause->key))
      g_hash_table_insert(by_clause, (void *)clause->key, g_new0(struct requests, 1));
    struct requests *requests = g_hash_table_lookup(by_clause, clause->key);
    requests->error |= finding->severity == ERROR;
    requests->saved[action_for(finding, clause->site)] += finding->wasted_bytes;
  }
  FOR_EACH(const struct array, array, profile->arrays)
    FOR_EACH(const char, key, array->clauses) {
      struct requests *requests = g_hash_table_lookup(by_clause, key);
      if (requests)
        requests->arrays++;
    }
  return by_clause;
}

/* Whether maps, rather than updates, copy each instance again and again. */
static bool is_mapped_repeatedly(const struct array *array, const struct source_clauses *clauses) {
  uint64_t by_maps = 0, by_updates = 0;
  FOR_EACH(const char, key, array->clauses) {
    const struct source_clause *clause = g_hash_table_lookup(clauses->by_key, key);
    if (clause)
      *(site_always_copies(clause->site) || clause->site->origin == FROM_API ? &by_updates
                                                                             : &by_maps) +=
          bytes_moved(&clause->site->counts);
  }
  return by_maps > by_updates && MAX(array->copies[UP], array->copies[DOWN]) > array->instances;
}

static enum array_action choose_action(const struct profile *profile, const struct array *array,
                                       const struct source_clauses *clauses,
                                       GHashTable *by_clause) {
  struct requests all = {0};
  FOR_EACH(const char, key, array->clauses) {
    const struct requests *requests = g_hash_table_lookup(by_clause, key);
    for (size_t action = 0; requests && action < G_N_ELEMENTS(all.saved); action++)
      all.saved[action] += requests->saved[action] / requests->arrays;
    all.error |= requests && requests->error;
  }
  if (all.error)
    return MEND_ERROR;
  if (*array->unseen || advice_gap(profile))
    return NOT_JUDGED;
  uint64_t moved = array_moved(array), needed = MIN(array_needed(array), moved);
  if (moved - needed < MAX(needed / 10, LEAST_EXCESS_BYTES))
    return NO_ACTION;

  enum array_action best = PACK_ELEMENTS;
  for (enum array_action action = 0; action < G_N_ELEMENTS(all.saved); action++)
    if (all.saved[action] > all.saved[best])
      best = action;
  /* No change to one clause can save what one mapping for all of them does. */
  if (best != LEAVE_OUT && moved > 2 * needed && is_mapped_repeatedly(array, clauses) &&
      (best == PACK_ELEMENTS || moved - MIN(all.saved[best], moved) > 2 * needed))
    return KEEP_RESIDENT;
  return best;
}

void choose_actions(struct profile *profile, const struct source_clauses *clauses) {
  g_autoptr(GHashTable) by_clause = requests_by_clause(profile, clauses);
  FOR_EACH(struct array, array, profile->arrays)
    array->action = choose_action(profile, array, clauses, by_clause);
}
