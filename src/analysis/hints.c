#include "analysis/hints.h"

#include "analysis/coverage.h"
#include "text/units.h"

/* Pinned memory reaches 25 GB/s on PCIe 4 and 55 on PCIe 5. */
static const double slow_bytes_per_second = 16e9;
/* A copy of this size takes a GPU about as long as an empty one. */
enum { SMALL_COPY_BYTES = 4096, MANY_SMALL_COPIES = 1000 };
enum { MOST_NAMES = 5, LEAST_SPARSE_BYTES = 4096 };

/* `site` is NULL for a hint on the whole program. */
static void add_hint(struct profile *profile, const char *kind, const struct site *site,
                     const char *message) {
  struct hint *hint = schema_create(&hint_schema, profile->storage);
  hint->kind = kind;
  hint->message = message;
  if (site) {
    hint->variable = site->variable;
    hint->place = site->place;
  }
  g_ptr_array_add(profile->hints, hint);
}

static void hint_at_density(struct profile *profile, const struct source_clause *clause) {
  const struct site *site = clause->site;
  if (!site->evidence || site->has_gaps)
    return;
  const struct usage *usage = &site->evidence->usage;
  if (usage->escaped && !usage->unseen)
    add_hint(profile, "advice-withheld", site,
             storage_printf(profile->storage,
                            "the device address of %s goes to code that the audit does not watch, "
                            "or it is updated with a stride, so there is no advice on it",
                            site_subject(site)));
  else if (!usage->unseen && !advice_gap(profile) && !clause->advised[UP] &&
           !clause->advised[DOWN] && bytes_moved(&site->counts) >= LEAST_SPARSE_BYTES &&
           usage->used_bytes < usage->enclosed_bytes / 2)
    add_hint(profile, "sparse-use", site,
             storage_printf(profile->storage,
                            "kernels use %.0f%% of %s, spread over its range; no section is "
                            "narrower, but a packed copy or omp_target_memcpy_rect would be",
                            100 * (double)usage->used_bytes / (double)usage->enclosed_bytes,
                            site_subject(site)));
}

static void hint_at_gaps(struct profile *profile, const struct site *site) {
  if (site->has_gaps && bytes_moved(&site->counts))
    add_hint(profile, "advice-withheld", site,
             storage_printf(profile->storage,
                            "%s is not contiguous, and Flang copies one block of as many elements, "
                            "which are not the same ones; name whole columns, or a contiguous copy",
                            site_subject(site)));
}

static void hint_at_slow_copies(struct profile *profile, const struct source_clauses *clauses) {
  double bytes = 0, seconds = 0;
  FOR_EACH(const struct source_clause, clause, clauses->all) {
    const struct site_cost *pageable = &clause->site->costs.pageable_copies;
    if ((double)pageable->bytes < slow_bytes_per_second * pageable->seconds) {
      bytes += (double)pageable->bytes;
      seconds += pageable->seconds;
    }
  }
  if (seconds > 0)
    add_hint(profile, "pageable-copies", NULL,
             storage_printf(profile->storage,
                            "%s of pageable memory moved at %.1f GB/s and took %s; on an NVIDIA "
                            "GPU, 'mapwise boost -- PROGRAM' speeds such copies up with no change "
                            "to the program, and pinned memory or libmapwise does so on any",
                            as_bytes((uint64_t)MIN(bytes, 0x1p63)).text, bytes / seconds / 1e9,
                            as_seconds(seconds).text));
}

/* Flang sends descriptors and attaches them, whatever the clauses say. */
static bool is_for_descriptor(const struct site *site) {
  return site->origin == FROM_DESCRIPTOR ||
         (site->origin == FROM_RUNTIME && site->language == FORTRAN);
}

static void hint_at_small_copies(struct profile *profile, const struct source_clauses *clauses) {
  const struct site *busiest = NULL;
  uint64_t copies = 0, bytes = 0;
  FOR_EACH(const struct source_clause, clause, clauses->all) {
    const mapwise_counts *counts = &clause->site->counts;
    if (!copies_made(counts) || bytes_moved(counts) / copies_made(counts) > SMALL_COPY_BYTES ||
        clause->site->origin == FROM_LIBRARY || is_for_descriptor(clause->site))
      continue;
    copies += copies_made(counts);
    bytes += bytes_moved(counts);
    if (!busiest || copies_made(counts) > copies_made(&busiest->counts))
      busiest = clause->site;
  }
  if (copies >= MANY_SMALL_COPIES)
    add_hint(
        profile, "small-copies", busiest,
        storage_printf(profile->storage,
                       "%s copies carry only %s each on average, %s of them for %s here; on a "
                       "GPU each costs microseconds however small it is, so keep small data on "
                       "the device, or pack it into one array",
                       as_count(copies).text, as_bytes(bytes / copies).text,
                       as_count(copies_made(&busiest->counts)).text, site_subject(busiest)));
}

static void hint_at_unseen_arrays(struct profile *profile) {
  FOR_EACH(const struct array, array, profile->arrays)
    if (*array->unseen)
      add_hint(profile, "advice-withheld", NULL,
               storage_printf(profile->storage,
                              "there is no advice on %s, and errors in it may have been missed: %s",
                              *array->name ? array->name : "an unnamed array", array->unseen));
}

static void hint_at_withheld_advice(struct profile *profile) {
  const GPtrArray *unseen = profile->unseen;
  const char *gap = profile->mode == AUDIT ? advice_gap(profile) : NULL;
  if (gap && unseen->len == 0 && !profile_never_offloaded(profile))
    add_hint(
        profile, "advice-withheld", NULL,
        storage_printf(profile->storage, "there is no advice on ranges and directions: %s", gap));
  if (unseen->len == 0)
    return;
  g_autoptr(GString) names = g_string_new(NULL);
  for (size_t i = 0; i < MIN(unseen->len, MOST_NAMES); i++)
    g_string_append_printf(names, "%s%s", i ? ", " : "", (const char *)unseen->pdata[i]);
  add_hint(
      profile, "advice-withheld", NULL,
      storage_printf(profile->storage,
                     "some accesses may have gone unseen, in device code that was not built "
                     "with 'mapwise cc' (%s%s), so advice on ranges and directions is withheld",
                     names->str, unseen->len > MOST_NAMES ? ", ..." : ""));
}

void add_hints(struct profile *profile, const struct source_clauses *clauses) {
  bool unnamed = false;
  FOR_EACH(const struct source_clause, clause, clauses->all) {
    const struct site *site = clause->site;
    unnamed |= !site->place.line && bytes_moved(&site->counts) && site->origin != FROM_LIBRARY;
    hint_at_density(profile, clause);
    hint_at_gaps(profile, site);
  }
  hint_at_slow_copies(profile, clauses);
  hint_at_small_copies(profile, clauses);
  if (unnamed)
    add_hint(profile, "no-debug-information", NULL,
             "every byte is counted, but some have no name or line; build with -g to see them");
  if (profile->shared_memory)
    add_hint(profile, "implicit-traffic", NULL,
             "the program shares memory with a device, so data also crosses the link in no copy "
             "that could be counted");
  hint_at_unseen_arrays(profile);
  hint_at_withheld_advice(profile);
}
