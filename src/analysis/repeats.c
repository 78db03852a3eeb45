#include "analysis/repeats.h"

#include "analysis/clause_text.h"
#include "text/units.h"

static const struct {
  enum finding_kind kind;
  int direction;
  const char *what;
} wastes[WASTE_KINDS] = {
    [SENT_AGAIN] = {DUPLICATE_TRANSFER, UP, "is sent again with what the device was sent before"},
    [SENT_BACK] = {ROUND_TRIP, UP, "is sent back with what had just come from the device"},
    [FETCHED_AGAIN] = {DUPLICATE_TRANSFER, DOWN, "comes back with what the host already has"},
    [SENT_IN_VAIN] = {WRONG_DIRECTION, UP,
                      "is sent, then overwritten or unmapped before any kernel runs"}};

static struct finding *add_finding(struct profile *profile, enum finding_kind kind,
                                   const struct site *site, const struct site_cost *cost) {
  struct finding *finding = finding_new(profile->storage, kind, site);
  finding->count = cost->count;
  finding->bytes = cost->bytes;
  finding->seconds = cost->seconds;
  g_ptr_array_add(profile->findings, finding);
  return finding;
}

/* Which map type a data region needs, and where updates must go, shows neither in the copies nor in
 * one run. So this names no clause to paste, and leaves that to the command that can check one. */
static const char *cure_by_residence(const struct profile *profile, const struct site *site) {
  if (site->origin == FROM_API)
    return "keep the device buffer, and copy only what has changed";
  if (site_always_copies(site))
    return "update only the elements that changed, and only when they did";
  if (profile->mode == AUDIT && site->language == FORTRAN)
    return "keep it on the device between its kernels: put a '!$omp target data' region around "
           "them, and a '!$omp target update' wherever the host uses it in between";
  return profile->mode == AUDIT
             ? "keep it on the device between its kernels; 'mapwise fix' writes the region and the "
               "updates, and checks them"
             : "it may be able to stay on the device between its kernels; 'mapwise audit' shows "
               "what each side reads and writes in between";
}

static const char *cure_for(const struct profile *profile, const struct site *site,
                            enum waste_kind kind) {
  if (kind == SENT_AGAIN || kind == SENT_BACK)
    return cure_by_residence(profile, site);
  if (kind == FETCHED_AGAIN)
    return site->map_type == TOFROM_MAP ? "if kernels only read it, map it 'to'; if they change a "
                                          "part, bring back that part"
                                        : "bring back only what kernels changed, and only when "
                                          "they did";
  return site->origin == FROM_API || site->directive == TARGET_UPDATE
             ? "leave this copy out"
             : "map it 'alloc' here, or leave it out";
}

/* What is left of some waste once an audit's advice on the clause is taken. */
static uint64_t beyond_advice(const struct source_clause *clause, uint64_t bytes, int direction) {
  uint64_t total = bytes_in(&clause->site->counts, direction);
  uint64_t advised = MIN(clause->advised[direction], total);
  /* Unchanged parts of a download are the very ones that advice leaves out. */
  if (!advised || direction == DOWN)
    return bytes - MIN(bytes, advised);
  return (uint64_t)((double)bytes * (double)(total - advised) / (double)total);
}

static void add_waste(struct profile *profile, const struct source_clause *clause,
                      enum waste_kind kind) {
  const struct site *site = clause->site;
  const struct site_cost *cost = &site->costs.waste[kind];
  uint64_t wasted = beyond_advice(clause, cost->bytes, wastes[kind].direction);
  if (wasted == 0 || (clause->has_error && wastes[kind].kind != ROUND_TRIP))
    return;
  struct storage *storage = profile->storage;
  const struct place *partner = &cost->partner.place;
  const char *see =
      partner->line && partner->line != site->place.line
          ? storage_printf(storage, " (see %s)", place_seen_from(storage, &site->place, partner))
          : "";
  struct finding *finding = add_finding(profile, wastes[kind].kind, site, cost);
  finding->wasted_bytes = wasted;
  finding->message =
      storage_printf(storage, "%s %s%s: %s and %s in %s", site_subject(site), wastes[kind].what,
                     see, as_bytes(cost->bytes).text, as_seconds(cost->seconds).text,
                     as_plural(cost->count, "copy", "copies").text);
  finding->cure = cure_for(profile, site, kind);
}

static void add_reallocations(struct profile *profile, const struct site *site) {
  const struct site_cost *cost = &site->costs.reallocations;
  if (!cost->count)
    return;
  struct finding *finding = add_finding(profile, REPEATED_ALLOCATION, site, cost);
  finding->message =
      storage_printf(profile->storage, "%s is allocated anew %s: %s and %s", site_subject(site),
                     as_plural(cost->count, "time", "times").text, as_bytes(cost->bytes).text,
                     as_seconds(cost->seconds).text);
  finding->cure = site->origin == FROM_API ? "allocate the buffer once, and reuse it"
                                           : cure_by_residence(profile, site);
}

static void add_leak(struct profile *profile, const struct site *site) {
  const struct site_cost *cost = &site->costs.still_mapped;
  if (!cost->count)
    return;
  struct finding *finding = add_finding(profile, NEVER_UNMAPPED, site, cost);
  finding->message = storage_printf(profile->storage, "%s is still on the device at exit: %s in %s",
                                    site_subject(site), as_bytes(cost->bytes).text,
                                    as_plural(cost->count, "allocation", "allocations").text);
  finding->cure = site->origin == FROM_API
                      ? "free it with omp_target_free"
                      : storage_printf(profile->storage,
                                       "after its last use, match each 'enter data' with '#pragma "
                                       "omp target exit data map(release: %s)'",
                                       site_subject(site));
  finding->cure = in_language(profile->storage, site->language, finding->cure);
}

void add_repeats(struct profile *profile, const struct source_clauses *clauses) {
  FOR_EACH(const struct source_clause, clause, clauses->all) {
    if (clause->site->origin == FROM_DESCRIPTOR)
      continue;
    for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++)
      add_waste(profile, clause, kind);
    add_reallocations(profile, clause->site);
    add_leak(profile, clause->site);
  }
}
