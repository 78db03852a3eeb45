#include "collect/fortran.h"

#include "text/fortran_item.h"
#include "llvm/fortran_descriptor.h"
#include "llvm/map_types.h"

#include <dwarf.h>

bool is_in_fortran_unit(const struct process *process, const struct site_record *record) {
  if (record->origin == FROM_GLOBAL)
    return g_str_has_prefix(process_text(process, record->name), "_Q");
  Dwarf_Die unit;
  const struct module *module = process_module(process, record->caller.module);
  int language =
      module_unit_at(module, record->caller.offset - 1, &unit) ? dwarf_srclang(&unit) : 0;
  return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
         language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
         language == DW_LANG_Fortran08;
}

void describe_fortran_name(struct storage *storage, const struct site_view *view,
                           const char *name) {
  /* The symbol of a module's variable is "_QM", the module, "E" and the variable, in small letters.
   */
  if (view->record->origin == FROM_GLOBAL && strrchr(name, 'E'))
    name = strrchr(name, 'E') + 1;
  name = g_str_equal(name, "unknown") ? "" : name + strspn(name, DESCRIPTOR_MARK);
  g_auto(fortran_item_t) item = fortran_item_parse(name);
  view->site->variable = storage_text(storage, item.array);
  view->site->expression = view->record->origin == FROM_DESCRIPTOR
                               ? storage_printf(storage, "descriptor of %s", item.array)
                               : storage_text(storage, name);
}

static const struct fortran_shape *find_shape(const struct process *process, uint64_t item) {
  if (!g_hash_table_size(process->fortran_shapes))
    for (const struct shape_record *record = NULL;
         (record = process_next(process, RECORD_SHAPE, record));)
      g_hash_table_insert(process->fortran_shapes, (void *)&record->shape.item,
                          (void *)&record->shape);
  return g_hash_table_lookup(process->fortran_shapes, &item);
}

void describe_fortran_shape(const struct process *process, struct site_view *view, uint64_t item) {
  const struct fortran_shape *shape = find_shape(process, item);
  struct site *site = view->site;
  if (!shape || !shape->element_size)
    return;
  site->element_size = view->shape.element_size = shape->element_size;
  site->row_elements = view->shape.row_elements = (uint64_t)MAX(shape->row_elements, 0);
  site->lower_bound = shape->lower_bound;
  site->counted_from_lower_bound = shape->lower_bound_varies;
  g_autoptr(GString) leading = g_string_new(NULL);
  for (uint64_t i = 1; i < MIN(shape->rank, LARGEST_RANK); i++)
    g_string_append(leading, ":, ");
  site->row_shape = storage_text(process->profile->storage, leading->str);
  /* The runtime's base for a component in place is that of the whole variable. */
  if (strchr(site->variable, '%') && !(view->record->map_type & MAP_POINTEE))
    view->origin =
        view->record->totals.usage.mapped.first - shape->first * (int64_t)shape->element_size;
}
