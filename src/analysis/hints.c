#include "analysis/hints.h"

#include "text/units.h"

/* Pinned memory reaches 25 GB/s on PCIe 4 and 55 on PCIe 5. */
static const double slow_bytes_per_second = 16e9;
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
  if (!site->evidence)
    return;
  const struct usage *usage = &site->evidence->usage;
  if (usage->escaped)
    add_hint(profile, "advice-withheld", site,
             storage_printf(profile->storage,
                            "the device address of %s goes to code that the audit does not watch, "
                            "or it is updated with a stride, so there is no advice on it",
                            site_subject(site)));
  else if (profile_saw_all_kernels(profile) && !clause->advised[UP] && !clause->advised[DOWN] &&
           bytes_moved(&site->counts) >= LEAST_SPARSE_BYTES &&
           usage->used_bytes < usage->enclosed_bytes / 2)
    add_hint(profile, "sparse-use", site,
             storage_printf(profile->storage,
                            "kernels use %.0f%% of %s, spread over its range; no section is "
                            "narrower, but a packed copy or omp_target_memcpy_rect would be",
                            100 * (double)usage->used_bytes / (double)usage->enclosed_bytes,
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
                            "%s of pageable memory moved at %.1f GB/s and took %s; pinned memory, "
                            "or libmapwise's copies and streams, reach the link's full speed",
                            as_bytes((uint64_t)MIN(bytes, 0x1p63)).text, bytes / seconds / 1e9,
                            as_seconds(seconds).text));
}

static void hint_at_unseen_code(struct profile *profile) {
  const GPtrArray *unseen = profile->unseen;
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
  }
  hint_at_slow_copies(profile, clauses);
  if (unnamed)
    add_hint(profile, "no-debug-information", NULL,
             "every byte is counted, but some have no name or line; build with -g to see them");
  if (profile->shared_memory)
    add_hint(profile, "implicit-traffic", NULL,
             "the program shares memory with a device, so data also crosses the link in no copy "
             "that could be counted");
  hint_at_unseen_code(profile);
}
