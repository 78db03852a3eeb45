#include "analysis/difference.h"

#include "analysis/merge.h"
#include "model/document.h"

enum { BEFORE, AFTER };
enum { MOST_KEY_FIELDS = 6 };
static const char *const side_names[] = {"before", "after"};

/* Lines shift with every edit, so they are never compared. Items that agree in all these fields are
 * paired first, in the order of their lines, and each later row forgives more. */
typedef const char *const key_fields[MOST_KEY_FIELDS];
static const key_fields site_keys[] = {{"file", "function", "source", "expression", "map_type"},
                                       {"file", "function", "expression", "map_type"},
                                       {"file", "function", "variable", "origin"},
                                       {"function", "expression", "map_type"},
                                       {"function", "variable", "origin"},
                                       {"file", "variable", "origin"}};
static const key_fields finding_keys[] = {
    {"kind", "variable", "file", "source"}, {"kind", "variable", "file"}, {"kind", "variable"}};

static int by_line(const void *left, const void *right) {
  uint64_t a = get_count(*(json_t *const *)left, "line"),
           b = get_count(*(json_t *const *)right, "line");
  return (a > b) - (a < b);
}

/* Moves the pairs that `fields` finds from the two lists to `pairs`. */
static void pair_up(json_t *sides[2], const char *const *fields, json_t *pairs) {
  json_auto_t *waiting = json_object();
  json_t *rest[2] = {json_array(), json_array()}, *item, *queue;
  for (size_t i = json_array_size(sides[BEFORE]); i-- > 0;) {
    g_autofree char *key = key_of(json_array_get(sides[BEFORE], i), fields);
    json_array_append(list_in(waiting, key), json_array_get(sides[BEFORE], i));
  }
  size_t i;
  json_array_foreach(sides[AFTER], i, item) {
    g_autofree char *key = key_of(item, fields);
    queue = json_object_get(waiting, key);
    size_t count = json_array_size(queue);
    if (count == 0) {
      json_array_append(rest[AFTER], item);
      continue;
    }
    json_array_append_new(
        pairs, json_pack("{sO sO}", "before", json_array_get(queue, count - 1), "after", item));
    json_array_remove(queue, count - 1);
  }
  const char *key;
  json_object_foreach(waiting, key, queue)
    json_array_extend(rest[BEFORE], queue);
  for (int side = BEFORE; side <= AFTER; side++) {
    json_decref(sides[side]);
    sides[side] = rest[side];
  }
}

/* Takes over the lists. An item without a partner becomes a pair with one side. */
static json_t *match(json_t *before, json_t *after, const key_fields *keys, size_t key_count) {
  json_t *sides[] = {before, after}, *pairs = json_array(), *item;
  for (size_t k = 0; k < key_count; k++) {
    sort_list(sides[BEFORE], by_line);
    sort_list(sides[AFTER], by_line);
    pair_up(sides, keys[k], pairs);
  }
  for (int side = BEFORE; side <= AFTER; side++) {
    size_t i;
    json_array_foreach(sides[side], i, item)
      json_array_append_new(pairs, json_pack("{sO}", side_names[side], item));
    json_decref(sides[side]);
  }
  return pairs;
}

static json_t *clauses_of(const json_t *profile) {
  json_auto_t *clauses = sites_by_clause(json_object_get(profile, "sites"));
  json_t *list = json_array(), *site;
  const char *key;
  json_object_foreach(clauses, key, site) {
    json_object_del(site, "usage");
    json_object_del(site, "costs");
    json_object_del(site, "device");
    json_array_append(list, site);
  }
  return list;
}

static double change_of(const json_t *pair) {
  return (double)bytes_moved(json_object_get(pair, "after")) -
         (double)bytes_moved(json_object_get(pair, "before"));
}

static int by_growth(const void *left, const void *right) {
  double a = change_of(*(json_t *const *)left), b = change_of(*(json_t *const *)right);
  return (a < b) - (a > b);
}

static void add_sites(json_t *difference, const json_t *before, const json_t *after) {
  json_auto_t *pairs =
      match(clauses_of(before), clauses_of(after), site_keys, G_N_ELEMENTS(site_keys));
  json_t *changed = list_in(difference, "sites"), *pair;
  size_t i;
  json_array_foreach(pairs, i, pair) {
    const json_t *old = json_object_get(pair, "before"), *new = json_object_get(pair, "after");
    if (bytes_moved(old) == bytes_moved(new) &&
        get_count(old, "h2d_bytes") == get_count(new, "h2d_bytes"))
      continue;
    double change = change_of(pair);
    set_text(pair, "change",
             !old         ? "new"
             : !new       ? "gone"
             : change > 0 ? "grew"
             : change < 0 ? "shrank"
                          : "turned");
    json_object_set_new(pair, "change_bytes",
                        json_integer((json_int_t)CLAMP(change, -0x1p62, 0x1p62)));
    json_array_append(changed, pair);
  }
  sort_list(changed, by_growth);
}

static void add_findings(json_t *difference, const json_t *before, const json_t *after) {
  json_auto_t *pairs = match(json_copy(json_object_get(before, "findings")),
                             json_copy(json_object_get(after, "findings")), finding_keys,
                             G_N_ELEMENTS(finding_keys));
  json_t *new = list_in(difference, "new_findings"), *gone = list_in(difference, "gone_findings"),
         *pair;
  size_t i;
  json_array_foreach(pairs, i, pair) {
    if (!json_object_get(pair, "before"))
      json_array_append(new, json_object_get(pair, "after"));
    if (!json_object_get(pair, "after"))
      json_array_append(gone, json_object_get(pair, "before"));
  }
}

json_t *profiles_difference(const json_t *before, const json_t *after) {
  json_t *difference = document_new(DIFFERENCE);
  const json_t *profiles[] = {before, after};
  for (int side = BEFORE; side <= AFTER; side++)
    copy_fields(object_in(difference, side_names[side]), profiles[side],
                (const char *[]){"command", "mode", "complete", "totals", NULL});
  add_sites(difference, before, after);
  add_findings(difference, before, after);
  return difference;
}
