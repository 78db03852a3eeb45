/* Findings that a trace can make: data that is sent, fetched or allocated over and over. */
#include "analysis/findings.h"
#include "text/units.h"

static bool is_call(const json_t *site) {
  return text_is(site, "origin", "api");
}

static json_t *add_finding(json_t *profile, enum finding_kind kind, const json_t *site,
                           const json_t *cost) {
  json_t *finding = finding_new(kind, site);
  set_count(finding, "count", get_count(cost, "count"));
  set_count(finding, "bytes", get_count(cost, "bytes"));
  json_object_set_new(finding, "seconds", json_real(get_real(cost, "seconds")));
  json_array_append_new(list_in(profile, "findings"), finding);
  return finding;
}

/* NULL if there is no such waste, or if an audit's advice already removes all of it. */
static json_t *add_waste(json_t *profile, enum finding_kind kind, const json_t *site,
                         const char *name, const char *direction, const char *what) {
  const json_t *cost = site_cost(site, name);
  uint64_t bytes = get_count(cost, "bytes"), total = get_count(site, direction);
  uint64_t advised = MIN(get_count(json_object_get(site, "advised"), direction), total);
  /* Unchanged parts of a download are the very ones that advice leaves out. */
  uint64_t wasted = !advised ? bytes
                    : strcmp(direction, "d2h_bytes") == 0
                        ? bytes - MIN(bytes, advised)
                        : (uint64_t)((double)bytes * (double)(total - advised) / (double)total);
  if (wasted == 0)
    return NULL;
  json_t *finding = add_finding(profile, kind, site, cost);
  set_count(finding, "wasted_bytes", wasted);
  const json_t *partner = json_object_get(cost, "partner");
  g_autofree char *place = place_from(site, partner);
  bool elsewhere =
      get_count(partner, "line") && get_count(partner, "line") != get_count(site, "line");
  set_printed(finding, "message", "%s %s%s%s%s: %s and %s in %s", site_subject(site), what,
              elsewhere ? " (see " : "", elsewhere ? place : "", elsewhere ? ")" : "",
              as_bytes(bytes).text, as_seconds(get_real(cost, "seconds")).text,
              as_plural(get_count(cost, "count"), "copy", "copies").text);
  return finding;
}

/* The map type that a data region around the loop needs; NULL if the data changes each time. */
static const char *resident_type(const json_t *site) {
  bool comes_back =
      get_count(site, "d2h_bytes") > get_count(site_cost(site, "fetched_again"), "bytes");
  if (site_cost(site, "sent_back") || site_cost(site, "sent_again"))
    return comes_back ? "tofrom" : "to";
  return NULL;
}

/* One data region for all variables of a directive that could stay on the device. */
static char *data_region_for(const json_t *directive_sites) {
  GString *region = g_string_new("#pragma omp target data");
  const json_t *site;
  size_t i;
  json_array_foreach(directive_sites, i, site)
    if (resident_type(site) && text_is(site, "origin", "clause"))
      g_string_append_printf(region, " map(%s: %s)", resident_type(site), site_subject(site));
  return g_string_free(region, false);
}

static void cure_by_residence(json_t *finding, const json_t *site, const char *region) {
  if (!finding)
    return;
  if (is_call(site))
    set_text(finding, "cure", "keep the device buffer, and copy only what has changed");
  else if (text_is(site, "directive", "target update") ||
           strstr(get_text(site, "modifiers"), "always"))
    set_text(finding, "cure", "update only the elements that changed, and only when they did");
  else if (!text_is(site, "origin", "clause") || !get_count(site, "line"))
    set_text(finding, "cure", "keep it on the device, with a target data region around the loop");
  else
    set_printed(finding, "cure",
                "keep it on the device: put '%s' around all its uses, and a "
                "'target update' where the host changes or reads it in between",
                region);
}

static void add_copy_findings(json_t *profile, const json_t *site, const char *region) {
  cure_by_residence(add_waste(profile, DUPLICATE_TRANSFER, site, "sent_again", "h2d_bytes",
                              "is sent again with what the device was sent before"),
                    site, region);
  cure_by_residence(add_waste(profile, ROUND_TRIP, site, "sent_back", "h2d_bytes",
                              "is sent back with what had just come from the device"),
                    site, region);
  json_t *finding = add_waste(profile, DUPLICATE_TRANSFER, site, "fetched_again", "d2h_bytes",
                              "comes back with what the host already has");
  set_text(finding, "cure",
           text_is(site, "map_type", "tofrom")
               ? "if kernels only read it, map it 'to'; if they change a part, bring back that part"
               : "bring back only what kernels changed, and only when they did");
  finding = add_waste(profile, WRONG_DIRECTION, site, "sent_in_vain", "h2d_bytes",
                      "is sent, then overwritten or unmapped before any kernel runs");
  set_text(finding, "cure",
           is_call(site) || text_is(site, "directive", "target update")
               ? "leave this copy out"
               : "map it 'alloc' here, or leave it out");
}

static void add_allocation_findings(json_t *profile, const json_t *site, const char *region) {
  const json_t *cost = site_cost(site, "reallocations");
  if (cost) {
    json_t *finding = add_finding(profile, REPEATED_ALLOCATION, site, cost);
    set_printed(finding, "message", "%s is allocated anew %s: %s and %s", site_subject(site),
                as_plural(get_count(cost, "count"), "time", "times").text,
                as_bytes(get_count(cost, "bytes")).text,
                as_seconds(get_real(cost, "seconds")).text);
    if (is_call(site))
      set_text(finding, "cure", "allocate the buffer once, and reuse it");
    else if (resident_type(site))
      cure_by_residence(finding, site, region);
    else
      set_printed(finding, "cure", "map it 'alloc' in a target data region around the loop%s",
                  bytes_moved(site) ? ", and add 'always' here so that it is still copied" : "");
  }
  cost = site_cost(site, "still_mapped");
  if (cost) {
    json_t *finding = add_finding(profile, NEVER_UNMAPPED, site, cost);
    set_printed(finding, "message", "%s is still on the device at exit: %s in %s",
                site_subject(site), as_bytes(get_count(cost, "bytes")).text,
                as_plural(get_count(cost, "count"), "allocation", "allocations").text);
    if (is_call(site))
      set_text(finding, "cure", "free it with omp_target_free");
    else
      set_printed(finding, "cure",
                  "match each 'enter data' with '#pragma omp target exit data "
                  "map(release: %s)', or with 'from' if the host needs the data",
                  site_subject(site));
  }
}

void add_repeats(json_t *profile, const json_t *clauses) {
  json_auto_t *costly = json_array();
  const json_t *site, *group;
  const char *key;
  json_object_foreach((json_t *)clauses, key, site)
    if (json_object_get(site, "costs"))
      json_array_append(costly, (json_t *)site);
  json_auto_t *directives = group_by(costly, (const char *[]){"file", "address", "line", NULL});
  size_t d, i;
  json_array_foreach(directives, d, group) {
    g_autofree char *region = data_region_for(group);
    json_array_foreach(group, i, site) {
      add_copy_findings(profile, site, region);
      add_allocation_findings(profile, site, region);
    }
  }
}
