#include "llvm/flang/hlfir/edits.h"

#include "ledger/fortran.h"
#include "llvm/map_types.h"

/* LLVM 19 would copy a named constant back, into memory that cannot be written. */
static void only_send_constant(const struct hlfir *module, struct list_item *item) {
  static const char type_pattern[] = "map_type = (\\d+)";
  const struct hlfir_operation *variable = hlfir_definition(module, item->operation->operands[0]);
  if (!*operation_find(variable, "var_attrs<[^>]*(parameter)"))
    return;
  guint64 type = g_ascii_strtoull(operation_find(item->operation, type_pattern), NULL, 10);
  g_autofree char *sent = g_strdup_printf("%" G_GUINT64_FORMAT, type & ~(guint64)MAP_FROM);
  operation_replace(item->operation, type_pattern, sent);
  g_autofree char *name = g_strconcat(DESCRIPTOR_MARK CONSTANT_MARK, item->name, NULL);
  item->name = g_intern_string(name);
}

static void edit_item(struct hlfir *module, struct list_item *item, const char *source) {
  pass_descriptor_by_address(item);
  drop_temporary_descriptor(module, item);
  only_send_constant(module, item);
  drop_needless_mapper(module, item);
  guint64 key = name_list_item(item, source);
  if (key && !item->is_descriptor && !item->by_value)
    describe_shape(module, item, key);
}

static void edit_directive(struct hlfir *module, GHashTable *items,
                           struct hlfir_operation *directive) {
  for (char **operand = directive->operands; *operand; operand++) {
    const struct list_item *item = g_hash_table_lookup(items, *operand);
    if (!item)
      continue;
    map_data_of_components(module, items, directive, item->operation);
    if (item->descriptor && !strchr(item->name, '%'))
      send_bounds(module, directive, item->descriptor->operation, item);
  }
  if (operation_is(directive, "omp.target"))
    mark_assigned_scalars(module, items, directive);
  if (operation_is(directive, "omp.target_data"))
    describe_device_addresses(module, items, directive);
}

void edit_for_host(struct hlfir *module, const char *source) {
  g_autoptr(GHashTable) items = read_list_items(module);
  for (guint line = 0; line < module->operations->len; line++) {
    struct hlfir_operation *operation = hlfir_line(module, line);
    struct list_item *item = g_hash_table_lookup(items, operation->result);
    if (item)
      edit_item(module, item, source);
    if (g_str_has_prefix(operation->name, "omp.target"))
      edit_directive(module, items, operation);
  }
}

void edit_for_device(struct hlfir *module, const char *source) {
  g_autoptr(GHashTable) items = read_list_items(module);
  for (guint line = 0; line < module->operations->len; line++) {
    struct hlfir_operation *operation = hlfir_line(module, line);
    struct list_item *item = g_hash_table_lookup(items, operation->result);
    if (item)
      pass_descriptor_by_address(item);
    if (operation_is(operation, "omp.target"))
      mark_lines(module, operation);
  }
}
