#include "ledger/fortran.h"
#include "llvm/flang/hlfir/edits.h"

static void use_descriptor_in_place(const struct hlfir *module, const struct list_item *data) {
  const struct hlfir_operation *load = hlfir_definition(module, copied_descriptor(module, data));
  if (!operation_is(load, "fir.load"))
    return;
  operation_set_first_operand(hlfir_definition(module, data->operation->operands[1]),
                              load->operands[0]);
  operation_set_first_operand(data->operation, load->operands[0]);
  operation_set_first_operand(data->descriptor->operation, load->operands[0]);
}

/* For llvm/flang/pass/components.cpp. */
static void mark_pointer(struct hlfir *module, struct hlfir_operation *data) {
  hlfir_declare(module, COMPONENT_POINTER_MARK, "(!fir.ref<i8>) -> !fir.ref<i8>");
  const char *type = operation_operand_type(data, 1);
  g_autofree char *marked = g_strdup_printf("%%marked_%u", data->line);
  operation_put_before(data, "%s_in = fir.convert %s : (%s) -> !fir.ref<i8>", marked,
                       data->operands[1], type);
  operation_put_before(data,
                       "%1$s_out = fir.call @" COMPONENT_POINTER_MARK
                       "(%1$s_in) : (!fir.ref<i8>) -> !fir.ref<i8>",
                       marked);
  operation_put_before(data, "%1$s = fir.convert %1$s_out : (!fir.ref<i8>) -> %2$s", marked, type);
  operation_replace(data, "\\(%[^,]*, (%[^,)]*)", marked);
}

/* LLVM 19 takes only one level of members, so the data is made a member of the variable too. */
void map_data_of_components(struct hlfir *module, GHashTable *items,
                            struct hlfir_operation *directive, struct hlfir_operation *variable) {
  for (char **operand = variable->operands + 1; *operand; operand++) {
    const struct list_item *member = g_hash_table_lookup(items, *operand);
    const struct list_item *data = member && member->is_descriptor && member->operation->operands[1]
                                       ? g_hash_table_lookup(items, member->operation->operands[1])
                                       : NULL;
    if (!data || g_strv_contains((const char *const *)variable->operands, data->operation->result))
      continue;
    if (data->descriptor) {
      use_descriptor_in_place(module, data);
      mark_pointer(module, data->operation);
      /* A descriptor must not come back, as its pointer is the device's and its bounds may be old.
       */
      operation_replace(member->operation, "map_type = ([123]) ", "0");
      send_bounds(module, directive, variable, data);
    }
    add_member(module, directive, variable, data->operation->result,
               operation_result_type(data->operation));
  }
}

void drop_needless_mapper(const struct hlfir *module, const struct list_item *item) {
  const char *name = operation_find(item->operation, "mapper_id = (@\\w+)");
  if (!*name || strstr(item->type, "!fir.box<") || strstr(item->type, "!fir.class<"))
    return;
  const struct hlfir_operation *mapper = hlfir_definition(module, name);
  /* The item for the whole variable comes last but one, and is implicit if Flang wrote it. */
  const struct hlfir_operation *whole =
      hlfir_line(module, hlfir_region_end(module, mapper)->line - 2);
  if (*operation_find(whole, "clause_map_flags [a-z_|]*(implicit)"))
    operation_replace(item->operation, "(mapper_id = [^,]*, )", "");
}
