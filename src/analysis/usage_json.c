#include "analysis/usage_json.h"

#include "model/document.h"

#include <stddef.h>

const char *const link_part_names[LINK_PARTS] = {"range", "before", "after"};

#define FIELD(name, member) {name, offsetof(struct usage, member)}

struct field {
  const char *name;
  size_t offset;
};

static const struct field reaches[] = {FIELD("used", used), FIELD("read", read),
                                       FIELD("written", written)};
static const struct field flags[] = {FIELD("sometimes_empty", sometimes_empty),
                                     FIELD("escaped", escaped)};
static const struct field sums[] = {FIELD("mappings", owned),
                                    FIELD("used_bytes", used_bytes),
                                    FIELD("enclosed_bytes", enclosed_bytes),
                                    FIELD("h2d_judged", judged_bytes[UP]),
                                    FIELD("d2h_judged", judged_bytes[DOWN]),
                                    FIELD("h2d_needed", needed_bytes[UP]),
                                    FIELD("d2h_needed", needed_bytes[DOWN])};

static void *member(const struct usage *usage, struct field field) {
  return (char *)usage + field.offset;
}

/* Limited so that sums of a few of them, in bytes too, cannot overflow. */
static int64_t offset_at(const json_t *array, size_t index) {
  return (int64_t)CLAMP(json_number_value(json_array_get(array, index)), -0x1p52, 0x1p52);
}

void set_extent(json_t *object, const char *key, struct extent reach) {
  if (!extent_is_empty(reach))
    json_object_set_new(object, key,
                        json_pack("[IIII]", (json_int_t)reach.first, (json_int_t)reach.end,
                                  (json_int_t)reach.head, (json_int_t)reach.tail));
}

struct extent extent_from_json(const json_t *array) {
  return (struct extent){offset_at(array, 0), offset_at(array, 1), offset_at(array, 2),
                         offset_at(array, 3)};
}

json_t *range_json(struct extent reach) {
  return json_pack("[II]", (json_int_t)(extent_is_empty(reach) ? 0 : reach.first),
                   (json_int_t)extent_size(reach));
}

json_t *usage_to_json(const struct usage *usage) {
  json_t *object = json_pack("{s[II] s[II]}", "mapped", (json_int_t)usage->mapped.first,
                             (json_int_t)usage->mapped.end, "always_mapped",
                             (json_int_t)usage->common_first, (json_int_t)usage->common_end);
  set_count(object, "shortest", usage->shortest);
  for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
    set_extent(object, reaches[i].name, *(struct extent *)member(usage, reaches[i]));
  for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
    set_count(object, sums[i].name, *(uint64_t *)member(usage, sums[i]));
  set_count(object, "fewest_written", usage->fewest_written);
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    if (*(bool *)member(usage, flags[i]))
      json_object_set_new(object, flags[i].name, json_true());
  return object;
}

struct usage usage_from_json(const json_t *object) {
  struct extent common = extent_from_json(json_object_get(object, "always_mapped"));
  struct usage usage = {.mapped = extent_from_json(json_object_get(object, "mapped")),
                        .common_first = common.first,
                        .common_end = common.end,
                        .shortest = get_count(object, "shortest"),
                        .fewest_written = get_count(object, "fewest_written")};
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    *(bool *)member(&usage, flags[i]) = get_flag(object, flags[i].name);
  for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
    *(struct extent *)member(&usage, reaches[i]) =
        extent_from_json(json_object_get(object, reaches[i].name));
  for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
    *(uint64_t *)member(&usage, sums[i]) = get_count(object, sums[i].name);
  return usage;
}

static void merge_link(json_t *into, const json_t *other) {
  for (enum link_part part = 0; part < LINK_PARTS; part++)
    set_extent(into, link_part_names[part],
               extent_union(extent_from_json(json_object_get(into, link_part_names[part])),
                            extent_from_json(json_object_get(other, link_part_names[part]))));
  if (get_flag(other, "binding"))
    json_object_set_new(into, "binding", json_true());
  if (!get_flag(other, "same_base"))
    json_object_set_new(into, "same_base", json_false());
}

static void merge_links(json_t *into, const json_t *other, const char *kind) {
  const char *clause;
  json_t *link;
  json_object_foreach(json_object_get(other, kind), clause, link) {
    json_t *links = object_in(into, kind);
    if (json_object_get(links, clause))
      merge_link(json_object_get(links, clause), link);
    else
      json_object_set_new(links, clause, json_deep_copy(link));
  }
}

void usage_json_merge(json_t *into, const json_t *other) {
  struct usage a = usage_from_json(into), b = usage_from_json(other);
  usage_add_range(&a, b.mapped, b.common_first, b.common_end, b.shortest);
  if (b.judged_bytes[DOWN])
    a.fewest_written =
        a.judged_bytes[DOWN] ? MIN(a.fewest_written, b.fewest_written) : b.fewest_written;
  for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++) {
    struct extent *reach = member(&a, reaches[i]);
    *reach = extent_union(*reach, *(struct extent *)member(&b, reaches[i]));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(sums); i++)
    *(uint64_t *)member(&a, sums[i]) += *(uint64_t *)member(&b, sums[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    *(bool *)member(&a, flags[i]) |= *(bool *)member(&b, flags[i]);
  json_object_update_new(into, usage_to_json(&a));

  merge_links(into, other, "users");
  merge_links(into, other, "carriers");
}
