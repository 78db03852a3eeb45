#include "llvm/flang/hlfir/list_items.h"

#include "ledger/fortran.h"

static const char type_pattern[] = "var_type = (.*?)\\}> : \\(";

/* The name of a derived type's component, which is written "name:type". */
static const char *component_name(const char *derived_type, long index) {
  const char *next = strchr(derived_type, '{');
  for (; next && *next && index > 0; index--)
    next += 1 + type_length(next + 1);
  g_autofree char *name = next && *next ? g_strndup(next + 1, strcspn(next + 1, ":")) : NULL;
  return name ? g_intern_string(name) : "";
}

/* Flang leaves the components that it maps by itself without names. */
static const char *name_from_code(const struct hlfir *module, const char *value) {
  const struct hlfir_operation *maker = hlfir_definition(module, value);
  const char *variable = operation_find(maker, "uniq_name = \"_Q[^\"]*E([^\"A-Z]+)\"");
  if (*variable || !*maker->operands)
    return variable;
  const char *whole = name_from_code(module, maker->operands[0]),
             *component = operation_find(maker, "component = \"(\\w+)\""),
             *field = operation_find(maker, "field_indices = array<i32: (\\d+)>");
  if (!*component && *field)
    component = component_name(operation_operand_type(maker, 0), strtol(field, NULL, 10));
  if (!*component)
    return whole;
  /* In a mapper, the type's name stands for the variable. */
  if (!*whole)
    whole = operation_find(maker, " : \\(![^{]*!fir.type<_Q[^{]*T(\\w+)[{(]");
  g_autofree char *name = g_strconcat(whole, "%", component, NULL);
  return g_intern_string(name);
}

static struct list_item *item_new(const struct hlfir *module, struct hlfir_operation *operation) {
  struct list_item *item = g_new(struct list_item, 1);
  *item = (struct list_item){operation,
                             operation_find(operation, "[{ ]name = \"((?:[^\"\\\\]|\\\\.)*)\""),
                             operation_find(operation, type_pattern),
                             .by_value = strstr(operation->text->str, "(ByCopy)")};
  item->is_descriptor = g_regex_match_simple("^!fir.(box|class|boxchar)<", item->type, 0, 0);
  if (!*item->name && !item->by_value && !operation_group_size(operation, ITEM_DATA_POINTER))
    item->name = name_from_code(module, operation->operands[0]);
  return item;
}

GHashTable *read_list_items(const struct hlfir *module) {
  GHashTable *items = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  struct list_item *previous = NULL;
  for (guint line = 0; line < module->operations->len; line++) {
    struct hlfir_operation *operation = hlfir_line(module, line);
    if (!operation_is(operation, "omp.map.info"))
      continue;
    struct list_item *item = item_new(module, operation);
    /* The data comes just before its descriptor. */
    if (previous && item->is_descriptor &&
        operation_group_size(previous->operation, ITEM_DATA_POINTER) &&
        g_str_equal(previous->operation->operands[0], operation->operands[0])) {
      previous->descriptor = item;
      previous->name = item->name;
    }
    g_hash_table_insert(items, operation->result, item);
    previous = item;
  }
  return items;
}

const char *copied_descriptor(const struct hlfir *module, const struct list_item *data) {
  enum { MOST_LINES_BEFORE = 8 };
  for (guint back = 1; back <= MOST_LINES_BEFORE; back++) {
    const struct hlfir_operation *store = hlfir_line(module, data->operation->line - back);
    if (operation_is(store, "fir.store") &&
        g_str_equal(store->operands[1], data->operation->operands[0]))
      return store->operands[0];
  }
  return "";
}

static const char *value_name(const struct hlfir_operation *item, const char *name) {
  g_autofree char *value = g_strdup_printf("%%%s_%u", name, item->line);
  return g_intern_string(value);
}

const char *put_index(struct hlfir_operation *item, const char *name, gint64 number) {
  operation_put_before(item, "%s = arith.constant %" G_GINT64_FORMAT " : index",
                       value_name(item, name), number);
  return value_name(item, name);
}

const char *put_bounds(struct hlfir_operation *item, const char *first, const char *last) {
  operation_put_before(item,
                       "%s = \"omp.map.bounds\"(%s, %s) <{operandSegmentSizes = array<i32: 1, 1, "
                       "0, 0, 0>}> : (index, index) -> " BOUNDS_TYPE,
                       value_name(item, "bytes"), first, last);
  return value_name(item, "bytes");
}

void set_item_type(struct hlfir_operation *item, const char *type) {
  operation_replace(item, type_pattern, type);
}

void set_item_bytes(const struct hlfir *module, struct hlfir_operation *item, const char *first,
                    const char *last) {
  operation_drop_operands(item, operation_group_size(item, ITEM_BOUNDS));
  operation_add_operand(module, item, ITEM_BOUNDS, put_bounds(item, first, last), BOUNDS_TYPE);
  set_item_type(item, "i8");
}

void add_member(const struct hlfir *module, struct hlfir_operation *directive,
                struct hlfir_operation *variable, const char *member, const char *type) {
  operation_add_operand(module, variable, ITEM_MEMBERS, member, type);
  operation_add_operand(module, directive, LAST_GROUP, member, type);
  /* A kernel's region has one argument for each of its items. */
  g_autofree char *argument =
      g_strdup_printf(", %%for_%s: %s loc(unknown)", member + strlen("%"), type);
  if (operation_is(directive, "omp.target"))
    operation_replace(hlfir_line(module, directive->line + 1), "^\\^bb0\\(.*()\\):$", argument);
}

guint64 name_list_item(struct list_item *item, const char *source) {
  const struct list_item *named = item->descriptor ? item->descriptor : item;
  const char *file = operation_find(named->operation, " loc\\(.*?(\"[^\"]*\"):\\d+:\\d+"),
             *line = operation_find(named->operation, " loc\\(.*?\":(\\d+):\\d+");
  if (!*item->name || !*file)
    return 0;
  guint number = (g_str_hash(source) * 2654435761U + named->operation->line) % G_MAXINT32;
  g_autofree char *place =
      g_strdup_printf("\"%s%s\"(%s:%s:%u)", named->is_descriptor ? DESCRIPTOR_MARK : "", item->name,
                      file, line, number);
  operation_replace(item->operation, " loc\\((.*)\\)$", place);
  return fortran_item_key((uint32_t)strtoul(line, NULL, 10), number);
}
