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

json_t *sites_by_clause(const json_t *sites) {
  json_t *clauses = json_object(), *site;
  json_auto_t *summed = json_object();
  size_t i;
  json_array_foreach(sites, i, site) {
    g_autofree char *key = clause_key(site);
    json_t *known = json_object_get(clauses, key);
    if (!known) {
      json_object_set_new(clauses, key, json_copy(site));
      continue;
    }
    /* Most clauses have one site, and share its inner objects. A sum needs its own. */
    if (!json_object_get(summed, key)) {
      json_object_set_new(clauses, key, known = json_deep_copy(known));
      json_object_set_new(summed, key, json_true());
    }
    add_site(known, site);
  }
  return clauses;
}

/* Until it is finished, a sum holds these lists as objects, with each member under its key. */
static const char *const keyed_lists[] = {"sites", "findings", "unseen"};

static void add_member(json_t *by_key, json_t *item, const char *const *key_fields,
                       void (*add)(json_t *, const json_t *)) {
  g_autofree char *key = key_of(item, key_fields);
  json_t *known = json_object_get(by_key, key);
  if (known)
    add(known, item);
  else
    json_object_set(by_key, key, item);
}

static void add_lists(json_t *sum, const json_t *profile) {
  static const char *const site_fields[] = {"file",     "address", "line",   "expression",
                                            "map_type", "origin",  "device", NULL};
  static const char *const finding_fields[] = {"kind", "clause", "variable", "file", "line", NULL};
  json_t *item;
  size_t i;
  json_array_foreach(json_object_get(profile, "sites"), i, item)
    add_member(object_in(sum, "sites"), item, site_fields, add_site);
  json_array_foreach(json_object_get(profile, "findings"), i, item)
    if (finding_is_observed(item))
      add_member(object_in(sum, "findings"), item, finding_fields, add_finding);
  json_array_foreach(json_object_get(profile, "unseen"), i, item)
    if (json_is_string(item))
      json_object_set(object_in(sum, "unseen"), json_string_value(item), item);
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
  if (get_count(profile, "missing_ranks"))
    add_count(merged, "missing_ranks", get_count(profile, "missing_ranks"));
  /* Advice must hold for every run, and a trace does not say what its run used. */
  if (!text_is(profile, "mode", "audit"))
    set_text(merged, "mode", "trace");
  json_array_extend(list_in(merged, "processes"), json_object_get(profile, "processes"));
}

static json_t *profile_sum_new(const json_t *first) {
  json_t *sum = document_new(PROFILE);
  list_in(sum, "command");
  copy_fields(sum, first, (const char *[]){"command", NULL});
  json_object_update_new(
      sum, json_pack("{ss si sb}", "mode", "audit", "exit_status", 0, "complete", true));
  set_counts(object_in(sum, "totals"), &(mapwise_counts){0});
  list_in(sum, "processes");
  object_in(sum, "sites");
  object_in(sum, "findings");
  return sum;
}

static void add_rows(json_t *sum, const json_t *results) {
  if (!json_equal(json_object_get(results, "repeat"), json_object_get(sum, "repeat")))
    json_object_del(sum, "repeat");
  json_t *row;
  size_t i;
  json_array_foreach(json_object_get(results, "results"), i, row) {
    /* A row says for itself where it differs from the first document. */
    if (!json_equal(json_object_get(results, "device"), json_object_get(sum, "device")) &&
        !json_object_get(row, "device"))
      copy_fields(row, results, (const char *[]){"device", NULL});
    if (!text_is(results, "sweep", get_text(sum, "sweep")) && !json_object_get(row, "sweep"))
      set_text(row, "sweep", get_text(results, "sweep"));
    json_array_append(list_in(sum, "results"), row);
  }
}

json_t *sum_add(json_t *sum, json_t *document) {
  if (!sum && document_is(document, RESULTS))
    return document;
  sum = sum ? sum : profile_sum_new(document);
  if (document_is(sum, RESULTS)) {
    add_rows(sum, document);
  } else {
    add_run(sum, document);
    add_lists(sum, document);
  }
  json_decref(document);
  return sum;
}

json_t *sum_finish(json_t *sum) {
  for (size_t i = 0; i < G_N_ELEMENTS(keyed_lists) && document_is(sum, PROFILE); i++) {
    json_auto_t *by_key = json_incref(json_object_get(sum, keyed_lists[i]));
    json_t *list = by_key ? list_in(sum, keyed_lists[i]) : NULL, *item;
    const char *key;
    json_object_foreach(by_key, key, item)
      json_array_append(list, item);
  }
  return sum;
}
