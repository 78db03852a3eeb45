/* Maps of descriptors that Flang would get wrong. */
#include "llvm/flang/hlfir/edits.h"
#include "llvm/fortran_descriptor.h"
#include "llvm/map_types.h"

#include <stddef.h>

void pass_descriptor_by_address(struct list_item *item) {
  if (item->by_value && (item->is_descriptor || item->descriptor)) {
    operation_replace(item->operation, "\\((ByCopy)\\)", "ByRef");
    item->by_value = false;
  }
}

static const struct hlfir_operation *directive_of(const struct hlfir *module,
                                                  const struct list_item *item) {
  const struct hlfir_operation *next = item->operation;
  while (next->text->len && !g_str_has_prefix(next->name, "omp.target") &&
         !operation_is(next, "omp.declare_mapper.info"))
    next = hlfir_line(module, next->line + 1);
  return next;
}

static void map_without_pointer(const struct hlfir *module, struct hlfir_operation *item,
                                const struct list_item *data, const char *address) {
  operation_drop_operands(item, g_strv_length(item->operands) - 1);
  operation_set_first_operand(item, address);
  for (char **bounds = data->operation->operands + 2; *bounds; bounds++)
    operation_add_operand(module, item, ITEM_BOUNDS, *bounds, BOUNDS_TYPE);
  set_item_type(item, data->type);
}

/* The descriptor's item is hard to take out, so it stays, and copies nothing. */
static void empty_descriptor(const struct hlfir *module, const struct list_item *data,
                             const char *address, bool is_component) {
  struct hlfir_operation *item = data->descriptor->operation;
  map_without_pointer(module, item, data, address);
  operation_replace(item, "map_type = (\\d+)", "0");
  operation_replace(item, "clause_map_flags ([a-z_|]*)", "storage");
  /* A variable's storage reaches from its first member to its last, so that range must stay. */
  if (!is_component)
    set_item_bytes(module, item, put_index(item, "first", 0), put_index(item, "last", -1));
}

void drop_temporary_descriptor(const struct hlfir *module, struct list_item *data) {
  if (!data->descriptor || !g_str_has_prefix(data->descriptor->type, "!fir.box<!fir.array<"))
    return;
  const char *type = data->descriptor->type;
  const struct hlfir_operation *directive = directive_of(module, data);
  bool is_component = strchr(data->name, '%') && !g_regex_match_simple("^[^x]*\\?", type, 0, 0);
  bool outlives = __clang_major__ < 22 && (operation_is(directive, "omp.target_enter_data") ||
                                           operation_is(directive, "omp.target_exit_data"));
  const char *box = copied_descriptor(module, data);
  if (!*box || !(is_component || outlives))
    return;
  struct hlfir_operation *item = data->operation;
  g_autofree char *address = g_strdup_printf("%%in_place_%u", item->line);
  data->type = operation_find(data->descriptor->operation, "var_type = !fir.box<(.*?)>\\}> : \\(");
  operation_put_before(item, "%s_data = fir.box_addr %s : (%s) -> !fir.ref<%s>", address, box, type,
                       data->type);
  operation_put_before(item, "%1$s = fir.convert %1$s_data : (!fir.ref<%2$s>) -> %3$s", address,
                       data->type, operation_operand_type(item, 0));
  map_without_pointer(module, item, data, address);
  empty_descriptor(module, data, address, is_component);
  data->descriptor = NULL;
}

static bool is_declared_for_target(const struct hlfir *module, const char *value) {
  const struct hlfir_operation *maker = hlfir_definition(module, value);
  if (operation_is(maker, "hlfir.declare"))
    maker = hlfir_definition(module, maker->operands[0]);
  const struct hlfir_operation *global =
      hlfir_definition(module, operation_find(maker, "symbol = (@\\w+)"));
  return strstr(hlfir_region_end(module, global)->text->str, "omp.declare_target");
}

void send_bounds(const struct hlfir *module, struct hlfir_operation *directive,
                 struct hlfir_operation *owner, const struct list_item *data) {
  enum { ALWAYS_TO = MAP_ALWAYS | MAP_TO };
  const char *variable = operation_find(data->operation, "\\((%[^,)]*)");
  if (__clang_major__ >= 22 || !data->descriptor ||
      operation_is(directive, "omp.target_exit_data") ||
      operation_is(directive, "omp.target_update") ||
      (owner == data->descriptor->operation && !is_declared_for_target(module, variable)))
    return;
  struct hlfir_operation *descriptor = data->descriptor->operation;
  size_t rank = g_strv_length(data->operation->operands) - 2,
         size = sizeof(struct descriptor) + rank * sizeof(struct dimension);
  const char *type = operation_operand_type(descriptor, 0),
             *bytes = put_bounds(
                 descriptor,
                 put_index(descriptor, "first", offsetof(struct descriptor, element_size)),
                 put_index(descriptor, "last", (gint64)size - 1));
  g_autofree char *item = g_strdup_printf("%%bounds_%u", descriptor->line);
  g_string_append_printf(
      descriptor->before,
      "%s = \"omp.map.info\"(%s, %s) <{map_capture_type = #omp<variable_capture_kind(ByRef)>, "
      "map_type = %d : ui64, "
      "operandSegmentSizes = array<i32: 1, 0, 0, 1>, var_type = i8}> : (%s, " BOUNDS_TYPE
      ") -> %s loc(%s)\n",
      item, variable, bytes, ALWAYS_TO, type, type, operation_find(descriptor, " loc\\((.*)\\)$"));
  add_member(module, directive, owner, item, type);
}
