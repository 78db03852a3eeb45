#include "analysis/findings.h"

#include "analysis/merge.h"

const struct finding_type finding_types[FINDING_KINDS] = {
    {"duplicate-transfer", NULL, "The destination is sent data that it already had"},
    {"round-trip", NULL, "Data comes back and is sent again, wholly or mostly unchanged"},
    {"repeated-allocation", NULL, "The same data is mapped and unmapped again and again"},
    {"never-unmapped", NULL, "Data is still mapped at exit"},
    {"wrong-direction", NULL,
     "An upload that nothing reads, or a download of what nothing changed"},
    {"oversized-range", "PWR015", "Elements are copied that no kernel uses"},
    {"unused-variable", "PWR013", "A whole variable is copied and never used"},
    {"out-of-range", "PWD005", "An access or a map reaches past the mapped range"},
    {"unmapped-access", "PWD003, PWD006", "A kernel follows a host pointer"},
    {"uninitialized-read", NULL, "A kernel reads device memory that nothing filled"},
    {"stale-data", NULL, "The host or a device reads an outdated copy"},
    {"clobbered-host-data", NULL,
     "A download replaces host elements with device memory that nothing wrote"},
};

enum finding_kind finding_kind_named(const char *name) {
  enum finding_kind kind = 0;
  while (kind < FINDING_KINDS && strcmp(finding_types[kind].name, name) != 0)
    kind++;
  return kind;
}

char *clause_key(const json_t *site) {
  return g_strdup_printf("%s%s:%" PRIu64 ":%s:%s", get_text(site, "file"),
                         get_text(site, "address"), get_count(site, "line"),
                         get_text(site, "map_type"), get_text(site, "expression"));
}

json_t *site_cost(const json_t *site, const char *name) {
  return json_object_get(json_object_get(site, "costs"), name);
}

int64_t site_row_elements(const json_t *site) {
  return (int64_t)MIN(get_count(site, "row_elements"), 1ULL << 52);
}

const char *site_subject(const json_t *site) {
  if (text_is(site, "origin", "api"))
    return text_is(site, "map_type", "alloc") ? "the buffer" : "the data";
  return *get_text(site, "expression") ? get_text(site, "expression") : "an unnamed variable";
}

char *place_from(const json_t *here, const json_t *there) {
  if (!get_count(there, "line"))
    return g_strdup("an unknown line");
  if (text_is(here, "file", get_text(there, "file")))
    return g_strdup_printf("line %" PRIu64, get_count(there, "line"));
  return g_strdup_printf("%s:%" PRIu64, get_text(there, "file"), get_count(there, "line"));
}

json_t *finding_new(enum finding_kind kind, const json_t *site) {
  json_t *finding = json_pack("{ss ss ss ss}", "kind", finding_types[kind].name, "severity",
                              kind >= OUT_OF_RANGE ? "error" : "waste", "variable",
                              get_text(site, "variable"), "file", get_text(site, "file"));
  set_count(finding, "line", get_count(site, "line"));
  copy_fields(finding, site, (const char *[]){"source", "address", NULL});
  g_autofree char *key = clause_key(site);
  set_text(finding, "clause", key);
  set_count(finding, "wasted_bytes", 0);
  return finding;
}

bool finding_is_error(const json_t *finding) {
  return text_is(finding, "severity", "error");
}

static int by_weight(const void *left, const void *right) {
  const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
  if (bytes_moved(a) != bytes_moved(b))
    return bytes_moved(a) < bytes_moved(b) ? 1 : -1;
  return (get_count(a, "line") > get_count(b, "line")) -
         (get_count(a, "line") < get_count(b, "line"));
}

/* Errors, then the largest waste. */
static int by_urgency(const void *left, const void *right) {
  const json_t *a = *(json_t *const *)left, *b = *(json_t *const *)right;
  int errors = finding_is_error(b) - finding_is_error(a);
  uint64_t first = get_count(a, "wasted_bytes"), second = get_count(b, "wasted_bytes");
  return errors ? errors : (second > first) - (second < first);
}

static void summarise(json_t *profile, const json_t *clauses) {
  uint64_t moved = bytes_moved(json_object_get(profile, "totals")), wasted = 0, unneeded = 0;
  const json_t *item;
  size_t i;
  json_array_foreach(json_object_get(profile, "findings"), i, item)
    wasted += get_count(item, "wasted_bytes");
  const char *key;
  json_object_foreach((json_t *)clauses, key, item) {
    const json_t *usage = json_object_get(item, "usage");
    unneeded += get_count(usage, "h2d_judged") - get_count(usage, "h2d_needed") +
                get_count(usage, "d2h_judged") - get_count(usage, "d2h_needed");
  }
  json_t *summary = json_object();
  set_count(summary, "moved_bytes", moved);
  set_count(summary, "wasted_bytes", MIN(wasted, moved));
  if (profile_saw_all_accesses(profile) && get_flag(profile, "complete"))
    set_count(summary, "needed_bytes", moved - MIN(MAX(unneeded, wasted), moved));
  json_object_set_new(profile, "summary", summary);
}

bool profile_saw_all_accesses(const json_t *profile) {
  return text_is(profile, "mode", "audit") && !json_array_size(json_object_get(profile, "unseen"));
}

bool finding_is_observed(const json_t *finding) {
  return finding_is_error(finding) || !json_object_get(finding, "clause");
}

void profile_analyse(json_t *profile) {
  json_object_set_new(profile, "hints", json_array());

  sort_list(list_in(profile, "sites"), by_weight);
  json_auto_t *clauses = sites_by_clause(json_object_get(profile, "sites"));
  if (profile_saw_all_accesses(profile))
    add_advice(profile, clauses);
  add_repeats(profile, clauses);
  add_hints(profile, clauses);
  sort_list(list_in(profile, "findings"), by_urgency);
  summarise(profile, clauses);
}
