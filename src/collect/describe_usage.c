/* An audit's evidence on a site, from bytes in the ledger to elements in a profile. */
#include "analysis/findings.h"
#include "analysis/usage_json.h"
#include "collect/process.h"
#include "llvm/map_types.h"

static int64_t divide_down(int64_t value, int64_t unit) {
  return value / unit - (value % unit < 0);
}

struct extent in_elements(const struct site_view *view, struct extent bytes) {
  int64_t size = (int64_t)MAX(view->shape.element_size, 1);
  if (extent_is_empty(bytes))
    return (struct extent){0};
  return (struct extent){divide_down(bytes.first - view->origin, size),
                         -divide_down(view->origin - bytes.end, size), bytes.head / size,
                         bytes.tail / size};
}

/* The runtime's base is that of the whole variable. For `s.array[2:5]` or `m[i][2:5]`, element 0 of
 * the section's own array has to be worked out from the lower bound. */
static void find_origin(struct site_view *view, const struct section *section) {
  const struct shape *shape = &view->shape;
  const struct usage *usage = &view->site->totals.usage;
  if (view->site->map_type & MAP_POINTEE || !strpbrk(section->prefix, ".>[*"))
    return;
  int64_t lower = 0;
  bool known = section_lower_is_number(section, &lower);
  view->origin = usage->mapped.first - lower * (int64_t)(shape->row_elements * shape->element_size);
  if (!known)
    json_object_set_new(view->json, "counted_from_lower_bound", json_true());
}

void describe_usage(const struct process *process, struct site_view *view, unsigned declared) {
  const struct site_record *site = view->site;
  if (site->origin != FROM_API && site->origin != FROM_GLOBAL && !is_clause(site))
    return;
  g_auto(section_t) section = section_parse(get_text(view->json, "expression"));
  if (site->origin != FROM_API) {
    const struct use use = {process_module(process, site->caller.module), site->caller.offset - 1,
                            get_text(view->json, "function"), declared};
    view->shape = shape_of(&use, &section);
    find_origin(view, &section);
  }
  const struct shape *shape = &view->shape;
  if (shape->element_size)
    set_count(view->json, "element_size", shape->element_size);
  if (shape->row_elements)
    set_count(view->json, "row_elements", shape->row_elements);
  /* A section of one row may be a part of it, which no expression in rows could give. */
  if (shape->variable_rows && !view->origin && g_strcmp0(section.length, "1") != 0 &&
      !*section.suffix)
    json_object_set_new(view->json, "variable_rows", json_true());
  if (shape->row_elements && *shape->row_shape)
    set_text(view->json, "row_shape", shape->row_shape);

  struct usage usage = site->totals.usage;
  struct extent common = in_elements(view, (struct extent){usage.common_first, usage.common_end});
  /* Sections of different rows share no elements, even where they share offsets. */
  bool moves = view->origin && (usage.common_first != usage.mapped.first);
  usage.common_first = moves ? 0 : common.first;
  usage.common_end = moves ? 0 : common.end;
  struct extent *reaches[] = {&usage.mapped, &usage.used, &usage.read, &usage.written};
  for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++)
    *reaches[i] = in_elements(view, *reaches[i]);
  usage.shortest /= MAX(shape->element_size, 1);
  usage.fewest_written /= MAX(shape->element_size, 1);
  if (!extent_is_empty(usage.mapped))
    json_object_set_new(view->json, "usage", usage_to_json(&usage));
}

void describe_links(const struct process *process, enum record_kind kind) {
  for (const struct link_record *record = NULL; (record = process_next(process, kind, record));) {
    const struct site_view *view = process_view(process, record->site),
                           *other = process_view(process, record->other);
    json_t *usage = view && other ? json_object_get(view->json, "usage") : NULL;
    if (!usage)
      continue;
    bool same_base = !record->shift_varies && record->shift + other->origin == view->origin &&
                     other->shape.element_size == view->shape.element_size;
    g_autofree char *key = clause_key(other->json);
    json_t *link = json_pack("{sb sb}", "binding", record->binding, "same_base", same_base);
    for (enum link_part part = 0; part < LINK_PARTS; part++)
      set_extent(link, link_part_names[part], in_elements(view, record->parts[part]));
    json_auto_t *addition =
        json_pack("{s{so}}", kind == RECORD_USER ? "users" : "carriers", key, link);
    usage_json_merge(usage, addition);
  }
}
