/* An audit's findings of waste, each with the clause to write instead. */
#include "analysis/findings.h"
#include "analysis/proposal.h"
#include "analysis/usage_json.h"
#include "text/units.h"

static const char *const byte_fields[] = {[UP] = "h2d_bytes", [DOWN] = "d2h_bytes"};
static const char *const copy_fields_of[] = {[UP] = "h2d_transfers", [DOWN] = "d2h_transfers"};

/* The bytes that a cut would have saved in one direction. */
static uint64_t saved_by(const struct proposal *proposal, struct cut cut, int direction) {
  const json_t *site = proposal->site;
  uint64_t bytes = get_count(site, byte_fields[direction]);
  uint64_t per_element =
      MAX(get_count(site, "element_size"), 1) * get_count(site, copy_fields_of[direction]);
  /* Instances of a template share a clause, but not an element size. */
  int64_t mapped = extent_size(proposal->usage.mapped);
  if (cut.kind == FIXED && mapped > 0 && proposal->usage.shortest == (uint64_t)mapped)
    return bytes / (uint64_t)mapped * (uint64_t)(mapped - extent_size(cut.reach));
  if (cut.kind == FIXED)
    return bytes - MIN(bytes, (uint64_t)extent_size(cut.reach) * per_element);
  return cut.kind == TRIMMED ? MIN(bytes, (uint64_t)(cut.reach.head + cut.reach.tail) * per_element)
                             : 0;
}

static void add_cure(json_t *finding, const struct proposal *proposal, const json_t *profile) {
  const json_t *site = proposal->site;
  g_autofree char *clause = get_flag(profile, "complete") ? proposal_clause(proposal) : NULL;
  g_autofree char *blocker = proposal->blocker ? place_from(site, proposal->blocker) : NULL;
  g_autoptr(GString) cure = g_string_new(NULL);
  if (!get_flag(profile, "complete"))
    g_string_append(cure, "no advice: the program did not finish, and might have used more");
  else if (clause)
    g_string_printf(cure, "for %s, %s is enough",
                    json_array_size(json_object_get(profile, "processes")) > 1 ? "these runs"
                                                                               : "this run",
                    clause);
  else if (text_is(site, "origin", "mapper"))
    g_string_append(cure,
                    "the clause is in a mapper, which other directives may share; change it there");
  else if (!blocker)
    g_string_append(cure, extent_is_empty(proposal->needed) ? "leave this copy out"
                                                            : "copy only that part");

  for (size_t i = 0; clause && i < proposal->partners->len; i++) {
    const struct proposal *partner = proposal->partners->pdata[i];
    g_autofree char *place = place_from(site, partner->site), *text = proposal_clause(partner);
    g_autofree char *key = clause_key(partner->site);
    if (!text)
      continue;
    g_string_append_printf(cure, "%s %s at %s", i ? " and" : ", together with", text, place);
    json_array_append_new(list_in(finding, "apply_with"), json_text(key));
  }
  if (blocker && get_flag(profile, "complete") &&
      extent_size(proposal->cut.reach) != extent_size(proposal->ideal.reach))
    g_string_append_printf(cure, "%s%s at %s relies on the wider range; narrow both together",
                           cure->len ? "; " : "", site_subject(proposal->blocker), blocker);
  set_text(finding, "suggestion", clause);
  set_text(finding, "cure", cure->str);
}

static json_t *add_finding(json_t *profile, enum finding_kind kind, const struct proposal *proposal,
                           uint64_t up, uint64_t down) {
  const struct usage *usage = &proposal->usage;
  json_t *site = proposal->site, *finding = finding_new(kind, site);
  json_object_set_new(finding, "mapped", range_json(usage->mapped));
  json_object_set_new(finding, "used",
                      range_json(proposal->follows && extent_is_empty(proposal->needed)
                                     ? proposal->cut.reach
                                     : proposal->needed));
  if (!get_count(site, "element_size"))
    set_text(finding, "unit", "byte");
  if (usage->used_bytes < usage->enclosed_bytes)
    json_object_set_new(finding, "density",
                        json_real((double)usage->used_bytes / (double)usage->enclosed_bytes));
  set_count(finding, "wasted_bytes", up + down);
  add_count(object_in(site, "advised"), byte_fields[UP], up);
  add_count(object_in(site, "advised"), byte_fields[DOWN], down);
  add_cure(finding, proposal, profile);
  json_array_append_new(list_in(profile, "findings"), finding);
  return finding;
}

static void describe_waste(json_t *finding, const json_t *site, const char *what) {
  set_printed(finding, "message", "%s %s; %s of %s bytes are wasted", site_subject(site), what,
              as_count(get_count(finding, "wasted_bytes")).text, as_count(bytes_moved(site)).text);
}

static char *describe_use(const struct proposal *proposal, struct cut cut) {
  const struct usage *usage = &proposal->usage;
  const char *verb = extent_is_empty(usage->written) && !proposal->had[DOWN] ? "read"
                     : extent_is_empty(usage->read)                          ? "write"
                                                                             : "use";
  if (usage->owned &&
      extent_size(usage->used) > extent_size(extent_union(usage->read, usage->written)))
    verb = "use";
  g_autofree char *part =
      cut.kind == FIXED
          ? section_text(proposal->site, cut.reach)
          : g_strdup_printf("neither the first %s nor the last %s %s of any execution",
                            as_count((uint64_t)cut.reach.head).text,
                            as_count((uint64_t)cut.reach.tail).text,
                            get_count(proposal->site, "element_size") ? "elements" : "bytes");
  double density =
      usage->enclosed_bytes ? (double)usage->used_bytes / (double)usage->enclosed_bytes : 1;
  return g_strdup_printf(
      "is copied, kernels %s %s%s", verb, part,
      density < 0.995 ? label_of(" (%.3g%% of that, with gaps)", 100 * density).text : "");
}

static void add_range_finding(json_t *profile, const struct proposal *proposal) {
  struct cut cut = proposal->follows ? proposal->cut : proposal->ideal;
  uint64_t saved[2];
  for (int direction = UP; direction <= DOWN; direction++)
    saved[direction] = proposal_drops(proposal, direction) ? 0 : saved_by(proposal, cut, direction);
  bool copies = saved[UP] + saved[DOWN] > 0;
  if (!cut.kind || (!copies && (proposal_drops(proposal, UP) || proposal_drops(proposal, DOWN) ||
                                !proposal->follows)))
    return;
  json_t *finding = add_finding(profile, OVERSIZED_RANGE, proposal, saved[UP], saved[DOWN]);
  if (copies) {
    g_autofree char *use = describe_use(proposal, cut);
    describe_waste(finding, proposal->site, use);
  } else {
    g_autofree char *place = place_from(proposal->site, proposal->follows->site);
    set_printed(finding, "message",
                "%s copies nothing here, but must shrink along with the map at %s",
                site_subject(proposal->site), place);
  }
}

static void add_direction_finding(json_t *profile, const struct proposal *proposal) {
  const json_t *site = proposal->site;
  uint64_t up = proposal_drops(proposal, UP) ? get_count(site, byte_fields[UP]) : 0;
  uint64_t down = proposal_drops(proposal, DOWN) ? get_count(site, byte_fields[DOWN]) : 0;
  if (up + down == 0)
    return;
  bool unused = proposal->usage.owned && extent_is_empty(proposal->needed);
  json_t *finding =
      add_finding(profile, unused ? UNUSED_VARIABLE : WRONG_DIRECTION, proposal, up, down);
  describe_waste(finding, site,
                 unused ? "is copied, and no kernel uses it"
                 : up && down
                     ? "is copied both ways, though no kernel reads or changes what is copied"
                 : up ? "is sent, though no kernel reads what is sent"
                      : "comes back, though no kernel has changed it");
}

/* The cure for a clobbering download is the same clause that ends its waste. */
static void cure_clobbering(json_t *profile, const GPtrArray *proposals) {
  g_autoptr(GHashTable) clobbering = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < proposals->len; i++) {
    struct proposal *proposal = proposals->pdata[i];
    if (proposal->clobbers && proposal->judged)
      g_hash_table_insert(clobbering, clause_key(proposal->site), proposal);
  }
  json_t *finding;
  size_t i;
  json_array_foreach(json_object_get(profile, "findings"), i, finding) {
    const struct proposal *proposal = g_hash_table_lookup(clobbering, get_text(finding, "clause"));
    if (!proposal || !text_is(finding, "kind", finding_types[CLOBBERED_HOST_DATA].name))
      continue;
    g_autofree char *clause = proposal_clause(proposal);
    json_object_del(finding, "suggestion");
    json_object_del(finding, "apply_with");
    json_object_set_new(finding, "used", range_json(proposal->needed));
    if (clause)
      add_cure(finding, proposal, profile);
  }
}

void add_advice(json_t *profile, json_t *clauses) {
  g_autoptr(GPtrArray) proposals = proposals_for(clauses, json_object_get(profile, "findings"));
  cure_clobbering(profile, proposals);
  for (size_t i = 0; i < proposals->len; i++) {
    add_range_finding(profile, proposals->pdata[i]);
    add_direction_finding(profile, proposals->pdata[i]);
  }
}
