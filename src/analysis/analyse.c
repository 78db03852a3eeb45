#include "analysis/analyse.h"

#include "analysis/advice/advice.h"
#include "analysis/arrays.h"
#include "analysis/coverage.h"
#include "analysis/hints.h"
#include "analysis/repeats.h"
#include "base/basics.h"

static int by_weight(const void *left, const void *right) {
  const struct site *a = *(struct site *const *)left, *b = *(struct site *const *)right;
  int order = compare_counts(bytes_moved(&b->counts), bytes_moved(&a->counts));
  return order ? order : compare_counts(a->place.line, b->place.line);
}

/* Errors, then the largest waste. */
static int by_urgency(const void *left, const void *right) {
  const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
  int order = (b->severity == ERROR) - (a->severity == ERROR);
  return order ? order : compare_counts(b->wasted_bytes, a->wasted_bytes);
}

static int by_bytes_moved(const void *left, const void *right) {
  return compare_counts(array_moved(*(struct array *const *)right),
                        array_moved(*(struct array *const *)left));
}

static void mark_errors(const struct profile *profile, const struct source_clauses *clauses) {
  g_autoptr(GHashTable) erring = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(const struct finding, finding, profile->findings)
    if (error_hides(finding, OVERSIZED_RANGE))
      g_hash_table_add(erring, (void *)finding->clause);
  FOR_EACH(struct source_clause, clause, clauses->all)
    clause->has_error = g_hash_table_contains(erring, clause->key);
  FOR_EACH(const struct array, array, profile->arrays) {
    bool has_error = false;
    FOR_EACH(const char, key, array->clauses)
      has_error |= g_hash_table_contains(erring, key);
    FOR_EACH(const char, key, array->clauses) {
      struct source_clause *clause = g_hash_table_lookup(clauses->by_key, key);
      if (clause)
        clause->has_error |= has_error;
    }
  }
}

static void summarise(struct profile *profile) {
  struct summary *summary = &profile->summary;
  uint64_t wasted = 0;
  FOR_EACH(const struct finding, finding, profile->findings)
    wasted += finding->wasted_bytes;
  summary->moved_bytes = bytes_moved(&profile->totals.counts);
  summary->wasted_bytes = MIN(wasted, summary->moved_bytes);
  summary->needed_bytes.known &= profile_saw_all_kernels(profile) && profile->complete;
}

void profile_analyse(struct profile *profile) {
  g_ptr_array_sort(profile->sites, by_weight);
  g_auto(source_clauses_t) clauses = source_clauses_of(profile->storage, profile->sites);
  mark_errors(profile, &clauses);
  if (profile->mode == AUDIT && !advice_gap(profile))
    add_advice(profile, &clauses);
  add_repeats(profile, &clauses);
  add_hints(profile, &clauses);
  g_ptr_array_sort(profile->findings, by_urgency);
  g_ptr_array_sort(profile->arrays, by_bytes_moved);
  choose_actions(profile, &clauses);
  summarise(profile);
}
