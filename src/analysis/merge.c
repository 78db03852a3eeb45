#include "analysis/merge.h"

#include "analysis/findings.h"
#include "analysis/usage_json.h"

static void add_counts(json_t *into, const json_t *other, const char *const *fields, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (json_object_get(other, fields[i]))
      add_count(into, fields[i], get_count(other, fields[i]));
}

static void add_seconds(json_t *into, const json_t *other, const char *field) {
  if (json_object_get(other, field))
    add_real(into, field, get_real(other, field));
}

static void add_site(json_t *into, const json_t *other) {
  static const char *const counts[] = {"executions", "present"}, *const cost_counts[] = {"count",
                                                                                         "bytes"};
  add_counts(into, other, count_fields, G_N_ELEMENTS(count_fields));
  add_counts(into, other, counts, G_N_ELEMENTS(counts));
  add_seconds(into, other, "seconds");
  add_seconds(into, other, "kernel_seconds");
  /* Template instances of one clause may differ in shape, and then no one section fits them. */
  if (get_count(into, "row_elements") != get_count(other, "row_elements"))
    json_object_del(into, "row_elements");

  const char *name;
  json_t *cost;
  json_object_foreach(json_object_get(other, "costs"), name, cost) {
    json_t *sum = object_in(object_in(into, "costs"), name);
    add_counts(sum, cost, cost_counts, G_N_ELEMENTS(cost_counts));
    add_seconds(sum, cost, "seconds");
    json_object_update_missing(sum, cost);
  }
  if (json_object_get(other, "usage"))
    usage_json_merge(object_in(into, "usage"), json_object_get(other, "usage"));
}

static void add_finding(json_t *into, const json_t *other) {
  static const char *const counts[] = {"wasted_bytes", "count"};
  add_counts(into, other, counts, G_N_ELEMENTS(counts));
}

/* Adds `item` to the member of `by_key` that has its key, or makes a copy of it that member. */
static void add_under(json_t *by_key, const char *key, const json_t *item,
                      void (*add)(json_t *, const json_t *)) {
  json_t *known = json_object_get(by_key, key);
  if (known)
    add(known, item);
  else
    json_object_set_new(by_key, key, json_deep_copy(item));
}

json_t *sites_by_clause(const json_t *sites) {
  json_t *clauses = json_object(), *site;
  size_t i;
  json_array_foreach(sites, i, site) {
    g_autofree char *key = clause_key(site);
    add_under(clauses, key, site, add_site);
  }
  return clauses;
}

static json_t *merge_lists(const json_t *profiles, const char *list, const char *const *key_fields,
                           void (*add)(json_t *, const json_t *)) {
  json_auto_t *by_key = json_object();
  json_t *profile, *item, *merged = json_array();
  size_t p, i;
  json_array_foreach(profiles, p, profile)
    json_array_foreach(json_object_get(profile, list), i, item) {
      g_autofree char *key = key_of(item, key_fields);
      add_under(by_key, key, item, add);
    }
  const char *key;
  json_object_foreach(by_key, key, item)
    json_array_append(merged, item);
  return merged;
}

static void add_unseen(json_t *merged, json_t *known, const json_t *profile) {
  json_t *name;
  size_t i;
  json_array_foreach(json_object_get(profile, "unseen"), i, name)
    if (json_is_string(name) && !json_object_get(known, json_string_value(name))) {
      json_object_set(known, json_string_value(name), name);
      json_array_append(list_in(merged, "unseen"), name);
    }
}

static void add_run(json_t *merged, const json_t *profile) {
  add_counts(object_in(merged, "totals"), json_object_get(profile, "totals"), count_fields,
             G_N_ELEMENTS(count_fields));
  if (!get_flag(profile, "complete"))
    json_object_set_new(merged, "complete", json_false());
  if (!get_count(merged, "exit_status"))
    set_count(merged, "exit_status", get_count(profile, "exit_status"));
  if (get_flag(profile, "shared_memory"))
    json_object_set_new(merged, "shared_memory", json_true());
  /* Advice must hold for every run, and a trace does not say what its run used. */
  if (!text_is(profile, "mode", "audit"))
    set_text(merged, "mode", "trace");
  json_array_extend(list_in(merged, "processes"), json_object_get(profile, "processes"));
}

json_t *profiles_merge(const json_t *profiles) {
  static const char *const site_fields[] = {"file",     "address", "line",   "expression",
                                            "map_type", "origin",  "device", NULL};
  static const char *const finding_fields[] = {"kind", "clause", "variable", "file", "line", NULL};
  json_t *merged = document_new(PROFILE), *profile;
  json_object_set_new(merged, "command", json_array());
  copy_fields(merged, json_array_get(profiles, 0), (const char *[]){"command", NULL});
  json_object_update_new(
      merged, json_pack("{ss si sb}", "mode", "audit", "exit_status", 0, "complete", true));
  set_counts(object_in(merged, "totals"), &(mapwise_counts){0});

  json_auto_t *unseen = json_object();
  size_t i;
  json_array_foreach(profiles, i, profile) {
    add_run(merged, profile);
    add_unseen(merged, unseen, profile);
  }
  json_object_set_new(merged, "sites", merge_lists(profiles, "sites", site_fields, add_site));
  json_object_set_new(merged, "findings",
                      merge_lists(profiles, "findings", finding_fields, add_finding));
  profile_analyse(merged);
  return merged;
}

json_t *results_merge(const json_t *documents) {
  const json_t *first = json_array_get(documents, 0), *document, *row;
  json_t *merged = json_copy((json_t *)first), *rows = json_array();
  json_object_set_new(merged, "results", rows);
  size_t d, i;
  json_array_foreach(documents, d, document) {
    if (!json_equal(json_object_get(document, "repeat"), json_object_get(first, "repeat")))
      json_object_del(merged, "repeat");
    json_array_foreach(json_object_get(document, "results"), i, row) {
      /* A row says for itself where it differs from the first document. */
      json_t *copy = json_copy((json_t *)row);
      if (!json_equal(json_object_get(document, "device"), json_object_get(first, "device")) &&
          !json_object_get(row, "device"))
        copy_fields(copy, document, (const char *[]){"device", NULL});
      if (!text_is(document, "sweep", get_text(first, "sweep")) && !json_object_get(row, "sweep"))
        set_text(copy, "sweep", get_text(document, "sweep"));
      json_array_append_new(rows, copy);
    }
  }
  return merged;
}
