#include "analysis/analyse.h"

#include "analysis/advice/advice.h"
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

static void summarise(struct profile *profile) {
  uint64_t moved = bytes_moved(&profile->totals.counts), wasted = 0, unneeded = 0;
  FOR_EACH(const struct finding, finding, profile->findings)
    wasted += finding->wasted_bytes;
  FOR_EACH(const struct site, site, profile->sites)
    for (int direction = UP; site->evidence && direction <= DOWN; direction++)
      unneeded += site->evidence->usage.judged_bytes[direction] -
                  site->evidence->usage.needed_bytes[direction];
  profile->summary = (struct summary){.moved_bytes = moved, .wasted_bytes = MIN(wasted, moved)};
  if (profile_saw_all_kernels(profile) && profile->complete)
    profile->summary.needed_bytes =
        (struct optional_count){true, moved - MIN(MAX(unneeded, wasted), moved)};
}

void profile_analyse(struct profile *profile) {
  g_ptr_array_sort(profile->sites, by_weight);
  g_auto(source_clauses_t) clauses = source_clauses_of(profile->storage, profile->sites);
  if (profile_saw_all_kernels(profile))
    add_advice(profile, &clauses);
  add_repeats(profile, &clauses);
  add_hints(profile, &clauses);
  g_ptr_array_sort(profile->findings, by_urgency);
  summarise(profile);
}
