#include "llvm/flang/hlfir/edits.h"

/* The region has an argument for each operand of these groups, which are its last. */
enum { USE_DEVICE_ADDR = 3, USE_DEVICE_PTR };

static char *argument_for(const struct hlfir *module, const struct hlfir_operation *region,
                          const char *operand) {
  guint count = operation_group_size(region, USE_DEVICE_ADDR),
        first =
            g_strv_length(region->operands) - count - operation_group_size(region, USE_DEVICE_PTR);
  g_auto(GStrv) arguments = g_strsplit(hlfir_line(module, region->line + 1)->text->str, "%arg", -1);
  for (guint i = 0; i < count && i + 1 < g_strv_length(arguments); i++)
    if (g_str_equal(region->operands[first + i], operand))
      return g_strdup_printf("%%arg%lu", strtoul(arguments[i + 1], NULL, 10));
  return NULL;
}

/* A copy of the host's descriptor, with another address in it. */
static void put_descriptor(struct hlfir_operation *before, const struct list_item *data,
                           const char *name, const char *address) {
  const char *type = data->descriptor->type, *pointer = operation_result_type(data->operation);
  operation_put_before(before, "%s = fir.alloca %s", name, type);
  operation_put_before(before, "%s_host = fir.load %s : !fir.ref<%s>", name,
                       data->operation->operands[0], type);
  operation_put_before(before, "fir.store %1$s_host to %1$s : !fir.ref<%2$s>", name, type);
  operation_put_before(before, "%1$s_field = fir.convert %1$s : (!fir.ref<%2$s>) -> !fir.ref<i64>",
                       name, type);
  operation_put_before(before, "%s_address = fir.convert %s : (%s) -> i64", name, address, pointer);
  operation_put_before(before, "fir.store %1$s_address to %1$s_field : !fir.ref<i64>", name);
}

void describe_device_addresses(const struct hlfir *module, GHashTable *items,
                               const struct hlfir_operation *region) {
  for (char **operand = region->operands; *operand; operand++) {
    const struct list_item *data = g_hash_table_lookup(items, *operand);
    if (!data || !data->descriptor || !strstr(data->operation->text->str, "return_param"))
      continue;
    g_autofree char *address = argument_for(module, region, *operand),
                    *wrong = argument_for(module, region, data->descriptor->operation->result),
                    *right = g_strdup_printf("%%on_device_%u", data->operation->line);
    if (!address || !wrong)
      continue;
    put_descriptor(hlfir_line(module, region->line + 2), data, right, address);
    for (guint line = region->line + 2, end = hlfir_region_end(module, region)->line; line < end;
         line++)
      if (g_strcmp0(*hlfir_line(module, line)->operands, wrong) == 0)
        operation_set_first_operand(hlfir_line(module, line), right);
  }
}
