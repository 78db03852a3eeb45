#include "analysis/difference.h"

#include "analysis/clauses.h"
#include "analysis/coverage.h"
#include "base/basics.h"

enum { BEFORE, AFTER };

/* A site or a finding, by all that it can be recognised by. */
enum trait { FILE_NAME, FUNCTION, SOURCE, EXPRESSION, VARIABLE, TYPE, ORIGIN, TRAITS };
struct candidate {
  void *item;
  uint64_t line;
  const char *traits[TRAITS];
  struct candidate *partner;
};

/* Lines shift with every edit, so they are never compared. Items that agree in all traits of the
 * first row are paired first, in the order of their lines, and each later row forgives more. */
#define BY(trait) (1U << (trait))
static const unsigned site_rounds[] = {BY(FILE_NAME) | BY(FUNCTION) | BY(SOURCE) | BY(EXPRESSION) |
                                           BY(TYPE),
                                       BY(FILE_NAME) | BY(FUNCTION) | BY(EXPRESSION) | BY(TYPE),
                                       BY(FILE_NAME) | BY(FUNCTION) | BY(VARIABLE) | BY(ORIGIN),
                                       BY(FUNCTION) | BY(EXPRESSION) | BY(TYPE),
                                       BY(FUNCTION) | BY(VARIABLE) | BY(ORIGIN),
                                       BY(FILE_NAME) | BY(VARIABLE) | BY(ORIGIN),
                                       0};
static const unsigned finding_rounds[] = {BY(TYPE) | BY(VARIABLE) | BY(FILE_NAME) | BY(SOURCE),
                                          BY(TYPE) | BY(VARIABLE) | BY(FILE_NAME),
                                          BY(TYPE) | BY(VARIABLE), 0};

static int by_line(const void *left, const void *right) {
  return compare_counts((*(struct candidate *const *)left)->line,
                        (*(struct candidate *const *)right)->line);
}

static char *key_of(const struct candidate *candidate, unsigned traits) {
  GString *key = g_string_new(NULL);
  for (enum trait trait = 0; trait < TRAITS; trait++)
    if (traits & BY(trait))
      g_string_append_c(g_string_append(key, candidate->traits[trait]), '\x1f');
  return g_string_free(key, false);
}

static void pair_by(GPtrArray *sides[2], unsigned traits) {
  g_autoptr(GHashTable) waiting =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
  for (int side = BEFORE; side <= AFTER; side++)
    FOR_EACH(struct candidate, candidate, sides[side]) {
      if (candidate->partner)
        continue;
      g_autofree char *key = key_of(candidate, traits);
      GQueue *queue = g_hash_table_lookup(waiting, key);
      if (side == BEFORE && !queue)
        g_hash_table_insert(waiting, g_steal_pointer(&key), queue = g_queue_new());
      if (side == BEFORE)
        g_queue_push_tail(queue, candidate);
      else if (queue && (candidate->partner = g_queue_pop_head(queue)))
        candidate->partner->partner = candidate;
    }
}

static void pair_up(GPtrArray *sides[2], const unsigned *rounds) {
  g_ptr_array_sort(sides[BEFORE], by_line);
  g_ptr_array_sort(sides[AFTER], by_line);
  for (; *rounds; rounds++)
    pair_by(sides, *rounds);
}

static void add_candidate(GPtrArray *list, struct storage *storage, struct candidate candidate) {
  g_ptr_array_add(
      list, memcpy(storage_allocate(storage, sizeof candidate), &candidate, sizeof candidate));
}

static GPtrArray *site_candidates(struct storage *storage, const struct profile *profile) {
  g_auto(source_clauses_t) clauses = source_clauses_of(storage, profile->sites);
  GPtrArray *list = storage_list(storage);
  FOR_EACH(const struct source_clause, clause, clauses.all) {
    struct site *site = clause->site;
    add_candidate(list, storage,
                  (struct candidate){site,
                                     site->place.line,
                                     {[FILE_NAME] = site->place.file,
                                      [FUNCTION] = site->function,
                                      [SOURCE] = site->place.source,
                                      [EXPRESSION] = site->expression,
                                      [VARIABLE] = site->variable,
                                      [TYPE] = map_type_name(site->map_type),
                                      [ORIGIN] = site_origin_name(site->origin)}});
  }
  return list;
}

static GPtrArray *finding_candidates(struct storage *storage, const struct profile *profile) {
  GPtrArray *list = storage_list(storage);
  FOR_EACH(struct finding, finding, profile->findings)
    add_candidate(list, storage,
                  (struct candidate){finding,
                                     finding->place.line,
                                     {[FILE_NAME] = finding->place.file,
                                      [SOURCE] = finding->place.source,
                                      [VARIABLE] = finding->variable,
                                      [TYPE] = finding_kinds[finding->kind].name}});
  return list;
}

static void add_change(struct difference *difference, struct site *before, struct site *after) {
  mapwise_counts old = before ? before->counts : (mapwise_counts){0},
                 new = after ? after->counts : (mapwise_counts){0};
  if (old.h2d_bytes == new.h2d_bytes && old.d2h_bytes == new.d2h_bytes)
    return;
  double growth = (double)bytes_moved(&new) - (double)bytes_moved(&old);
  struct site_change *change = storage_allocate(difference->storage, sizeof *change);
  *change = (struct site_change){.before = before,
                                 .after = after,
                                 .change = !before      ? SITE_NEW
                                           : !after     ? SITE_GONE
                                           : growth > 0 ? SITE_GREW
                                           : growth < 0 ? SITE_SHRANK
                                                        : SITE_TURNED,
                                 .change_bytes = (int64_t)CLAMP(growth, -0x1p62, 0x1p62)};
  g_ptr_array_add(difference->sites, change);
}

static int by_growth(const void *left, const void *right) {
  int64_t a = (*(struct site_change *const *)left)->change_bytes,
          b = (*(struct site_change *const *)right)->change_bytes;
  return (a < b) - (a > b);
}

static void add_sites(struct difference *difference, const struct profile *before,
                      const struct profile *after) {
  GPtrArray *sides[] = {site_candidates(difference->storage, before),
                        site_candidates(difference->storage, after)};
  pair_up(sides, site_rounds);
  FOR_EACH(const struct candidate, old, sides[BEFORE])
    add_change(difference, old->item, old->partner ? old->partner->item : NULL);
  FOR_EACH(const struct candidate, new, sides[AFTER])
    if (!new->partner)
      add_change(difference, NULL, new->item);
  g_ptr_array_sort(difference->sites, by_growth);
}

static void add_findings(struct difference *difference, const struct profile *before,
                         const struct profile *after) {
  GPtrArray *sides[] = {finding_candidates(difference->storage, before),
                        finding_candidates(difference->storage, after)};
  pair_up(sides, finding_rounds);
  for (int side = BEFORE; side <= AFTER; side++)
    FOR_EACH(const struct candidate, candidate, sides[side])
      if (!candidate->partner)
        g_ptr_array_add(side == BEFORE ? difference->gone_findings : difference->new_findings,
                        candidate->item);
}

static struct compared_run compared_run_of(const struct profile *profile) {
  const char *gap = job_gap(profile);
  return (struct compared_run){.command = profile->command,
                               .mode = profile->mode,
                               .complete = profile->complete,
                               .totals = profile->totals,
                               .doubt = gap ? gap : ""};
}

struct difference *profiles_difference(const struct profile *before, const struct profile *after) {
  struct difference *difference = difference_new();
  difference->before = compared_run_of(before);
  difference->after = compared_run_of(after);
  add_sites(difference, before, after);
  add_findings(difference, before, after);
  return difference;
}
