#include "collect/fortran.h"

#include "debug_info/frames.h"
#include "text/fortran_item.h"
#include "llvm/fortran_descriptor.h"
#include "llvm/map_types.h"

bool is_in_fortran_unit(const struct process *process, const struct site_record *record) {
  /* A variable has no code, and Flang's symbols begin like this. */
  if (record->origin == FROM_GLOBAL)
    return g_str_has_prefix(process_text(process, record->name), "_Q");
  return module_is_fortran_at(process_module(process, record->caller.module),
                              record->caller.offset - 1);
}

/* The symbol of a module's variable is "_QM", the module, "E" and the variable. Flang also writes
 * the default kind after the numbers in an expression. */
const char *plain_fortran_name(struct storage *storage, const char *name) {
  static GRegex *decoration;
  if (!decoration)
    decoration =
        g_regex_new("^unknown$|^" DESCRIPTOR_MARK "|^_Q.*E|\\b\\d+\\K_4\\b", G_REGEX_RAW, 0, NULL);
  g_autofree char *plain = g_regex_replace_literal(decoration, name, -1, 0, "", 0, NULL);
  return storage_text(storage, plain);
}

void describe_fortran_name(struct storage *storage, const struct site_view *view,
                           const char *name) {
  name = plain_fortran_name(storage, name);
  bool is_constant = g_str_has_prefix(name, CONSTANT_MARK);
  name += strspn(name, CONSTANT_MARK);
  g_auto(fortran_item_t) item = fortran_item_parse(name);
  view->site->variable = storage_text(storage, item.array);
  view->site->expression =
      view->record->origin == FROM_DESCRIPTOR
          ? storage_printf(storage, "%s %s", is_constant ? "constant" : "descriptor of", item.array)
          : name;
}

static const struct shape_record *find_shape(const struct process *process, uint64_t item) {
  if (!g_hash_table_size(process->fortran_shapes))
    for (const struct shape_record *record = NULL;
         (record = process_next(process, RECORD_SHAPE, record));)
      g_hash_table_insert(process->fortran_shapes, (void *)&record->shape.item, (void *)record);
  return g_hash_table_lookup(process->fortran_shapes, &item);
}

void describe_fortran_shape(const struct process *process, struct site_view *view, uint64_t item) {
  const struct shape_record *record = find_shape(process, item);
  if (!record || !record->shape.element_size)
    return;
  const struct fortran_shape *shape = &record->shape;
  struct site *site = view->site;
  view->components = process_text(process, record->components);
  site->element_size = view->shape.element_size = shape->element_size;
  site->row_elements = view->shape.row_elements = (uint64_t)MAX(shape->row_elements, 0);
  site->lower_bound = shape->lower_bound;
  site->counted_from_lower_bound = shape->lower_bound_varies;
  site->has_gaps = shape->has_gaps;
  g_autoptr(GString) leading = g_string_new(NULL);
  for (uint64_t i = 1; i < MIN(shape->rank, LARGEST_RANK); i++)
    g_string_append(leading, ":, ");
  site->row_shape = storage_text(process->profile->storage, leading->str);
  /* The runtime's base is that of the whole variable, for a component in place and for a column. */
  g_auto(fortran_item_t) parts = fortran_item_parse(site->expression);
  if (parts.fixed_dimensions ||
      (strchr(site->variable, '%') && !(view->record->map_type & MAP_POINTEE))) {
    const struct usage *usage = &view->record->totals.usage;
    view->origin = usage->mapped.first - shape->first * (int64_t)shape->element_size;
    view->origin_moves = (parts.fixed_dimensions || strchr(site->variable, '(')) &&
                         usage->common_first != usage->mapped.first;
  }
}

char *fortran_component_at(const struct site_view *view, size_t offset) {
  if (!view->components || !*view->components)
    return g_strdup("");
  g_auto(GStrv) lines = g_strsplit(view->components, "\n", -1);
  for (char **line = lines, *rest; *line; line++) {
    uint64_t first = g_ascii_strtoull(*line, &rest, 10), size = g_ascii_strtoull(rest, &rest, 10);
    if (offset - first < size)
      return g_strdup(rest + strspn(rest, " "));
  }
  return NULL;
}
