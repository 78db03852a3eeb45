#include "analysis/advice/advice.h"

#include "analysis/advice/cure.h"
#include "analysis/advice/propose.h"
#include "analysis/clause_text.h"
#include "text/units.h"

/* The bytes that a cut would have saved in one direction. */
static uint64_t saved_by(const struct proposal *proposal, struct cut cut, int direction) {
  const struct site *site = proposal->site;
  uint64_t bytes = bytes_in(&site->counts, direction);
  uint64_t per_element = MAX(site->element_size, 1) * copies_in(&site->counts, direction);
  int64_t mapped = extent_size(proposal->usage->mapped), kept = extent_size(cut.extent);
  if (cut.kind == NO_CUT || proposal_drops(proposal, direction))
    return 0;
  if (cut.kind == TRIMMED_CUT)
    return MIN(bytes, (uint64_t)(cut.extent.head + cut.extent.tail) * per_element);
  /* Instances of a template share a clause, but not an element size. */
  if (mapped > 0 && proposal->usage->shortest == (uint64_t)mapped)
    return bytes / (uint64_t)mapped * (uint64_t)(mapped - kept);
  return bytes - MIN(bytes, (uint64_t)kept * per_element);
}

static struct finding *add_finding(struct profile *profile, enum finding_kind kind,
                                   const struct proposal *proposal, const uint64_t saved[2]) {
  struct finding *finding = finding_new(profile->storage, kind, proposal->site);
  bool only_follows = proposal->follows && extent_is_empty(proposal->needed);
  finding->mapped = range_of(proposal->usage->mapped);
  finding->used = range_of(only_follows ? proposal->cut.extent : proposal->needed);
  finding->unit = proposal->site->element_size ? IN_ELEMENTS : IN_BYTES;
  finding->density = usage_density(proposal->usage) < 1 ? usage_density(proposal->usage) : 0;
  finding->wasted_bytes = saved[UP] + saved[DOWN];
  proposal->clause->advised[UP] += saved[UP];
  proposal->clause->advised[DOWN] += saved[DOWN];
  set_cure(profile, finding, proposal);
  g_ptr_array_add(profile->findings, finding);
  return finding;
}

static const char *waste_message(struct storage *storage, const struct finding *finding,
                                 const struct site *site, const char *what) {
  return storage_printf(storage, "%s %s; %s of %s bytes are wasted", site_subject(site), what,
                        as_count(finding->wasted_bytes).text,
                        as_count(bytes_moved(&site->counts)).text);
}

static const char *verb_for(const struct proposal *proposal) {
  const struct usage *usage = proposal->usage;
  if (usage->owned &&
      extent_size(usage->used) > extent_size(extent_union(usage->read, usage->written)))
    return "use";
  if (extent_is_empty(usage->written) && !map_type_copies(proposal->site->map_type, DOWN))
    return "read";
  return extent_is_empty(usage->read) ? "write" : "use";
}

static const char *describe_use(struct storage *storage, const struct proposal *proposal,
                                struct cut cut) {
  *(cut.kind == FIXED_CUT ? &cut.extent.first : &cut.extent.head) += cut.slack;
  const char *part =
      cut.kind == FIXED_CUT
          ? section_text(storage, proposal->site, cut.extent)
          : storage_printf(storage, "neither the first %s nor the last %s %s of any execution",
                           as_count((uint64_t)cut.extent.head).text,
                           as_count((uint64_t)cut.extent.tail).text,
                           proposal->site->element_size ? "elements" : "bytes");
  double density = usage_density(proposal->usage);
  return storage_printf(
      storage, "is copied, kernels %s %s%s", verb_for(proposal), part,
      density < 0.995 ? label_of(" (%.3g%% of that, with gaps)", 100 * density).text : "");
}

static void add_range_finding(struct profile *profile, const struct proposal *proposal) {
  struct storage *storage = profile->storage;
  const struct site *site = proposal->site;
  struct cut cut = proposal->follows ? proposal->cut : proposal->ideal;
  const uint64_t saved[] = {saved_by(proposal, cut, UP), saved_by(proposal, cut, DOWN)};
  if (saved[UP] + saved[DOWN] > 0) {
    struct finding *finding = add_finding(profile, OVERSIZED_RANGE, proposal, saved);
    finding->message = waste_message(storage, finding, site, describe_use(storage, proposal, cut));
  } else if (proposal->follows && !proposal_drops(proposal, UP) &&
             !proposal_drops(proposal, DOWN)) {
    add_finding(profile, OVERSIZED_RANGE, proposal, saved)->message =
        storage_printf(storage, "%s copies nothing here, but must shrink along with the map at %s",
                       site_subject(site),
                       place_seen_from(storage, &site->place, &proposal->follows->site->place));
  }
}

static const char *describe_direction(const struct proposal *proposal, const uint64_t saved[2]) {
  bool unchanged = extent_is_empty(proposal->usage->written);
  if (saved[UP] && saved[DOWN])
    return unchanged ? "is copied both ways, though no kernel reads or changes what is copied"
                     : "is copied both ways, though neither side reads what it is sent";
  if (saved[UP])
    return "is sent, though no kernel reads what is sent";
  return unchanged ? "comes back, though no kernel has changed it"
                   : "comes back, though the host reads none of it";
}

static void add_direction_finding(struct profile *profile, const struct proposal *proposal) {
  const struct site *site = proposal->site;
  const uint64_t saved[] = {proposal_drops(proposal, UP) ? site->counts.h2d_bytes : 0,
                            proposal_drops(proposal, DOWN) ? site->counts.d2h_bytes : 0};
  if (saved[UP] + saved[DOWN] == 0)
    return;
  bool unused = proposal->usage->owned && extent_is_empty(proposal->needed);
  struct finding *finding =
      add_finding(profile, unused ? UNUSED_VARIABLE : WRONG_DIRECTION, proposal, saved);
  finding->message = waste_message(profile->storage, finding, site,
                                   unused ? "is copied, and no kernel uses it"
                                          : describe_direction(proposal, saved));
}

/* The cure for a clobbering download is the same clause that ends its waste. */
static void cure_clobbering(struct profile *profile, const GPtrArray *proposals) {
  g_autoptr(GHashTable) clobbering = g_hash_table_new(g_str_hash, g_str_equal);
  FOR_EACH(struct proposal, proposal, proposals)
    if (proposal->clobbers && proposal->judged)
      g_hash_table_insert(clobbering, (void *)proposal->clause->key, proposal);
  FOR_EACH(struct finding, finding, profile->findings) {
    const struct proposal *proposal = g_hash_table_lookup(clobbering, finding->clause);
    if (!proposal || finding->kind != CLOBBERED_HOST_DATA)
      continue;
    finding->suggestion = "";
    g_ptr_array_set_size(finding->apply_with, 0);
    finding->used = range_of(proposal->needed);
    if (proposal_text(profile->storage, proposal))
      set_cure(profile, finding, proposal);
  }
}

void add_advice(struct profile *profile, const struct source_clauses *clauses) {
  const GPtrArray *proposals = propose(profile, clauses);
  cure_clobbering(profile, proposals);
  FOR_EACH(const struct proposal, proposal, proposals) {
    add_range_finding(profile, proposal);
    add_direction_finding(profile, proposal);
  }
}
