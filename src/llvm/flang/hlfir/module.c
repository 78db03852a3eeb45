#include "llvm/flang/hlfir/module.h"

#include "text/section.h"

static const char operands_pattern[] = "^[^(]*\\(([^)]*)\\)",
                  groups_pattern[] = "operandSegmentSizes = array<i32: ([^>]*)>";

/* A compiler's wrapper ends soon, so it keeps one copy of each piece of text until then. */
static const char *piece_of(const char *first, size_t length) {
  g_autofree char *piece = g_strndup(first, length);
  return g_intern_string(piece);
}

static bool locate(const struct hlfir_operation *operation, const char *pattern, int *start,
                   int *end) {
  static GHashTable *compiled;
  if (!compiled)
    compiled = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(compiled, pattern))
    g_hash_table_insert(compiled, (void *)pattern, g_regex_new(pattern, G_REGEX_RAW, 0, NULL));
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(g_hash_table_lookup(compiled, pattern), operation->text->str, 0, &match) &&
         g_match_info_fetch_pos(match, 1, start, end) && *start >= 0;
}

const char *operation_find(const struct hlfir_operation *operation, const char *pattern) {
  int start = 0, end = 0;
  return locate(operation, pattern, &start, &end)
             ? piece_of(operation->text->str + start, (size_t)(end - start))
             : "";
}

void operation_replace(struct hlfir_operation *operation, const char *pattern,
                       const char *replacement) {
  int start = 0, end = 0;
  if (locate(operation, pattern, &start, &end))
    g_string_insert(g_string_erase(operation->text, start, end - start), start, replacement);
}

static void operation_free(void *pointer) {
  struct hlfir_operation *operation = pointer;
  g_string_free(operation->text, true);
  g_string_free(operation->before, true);
  g_free(operation->result);
  g_free(operation->name);
  g_strfreev(operation->operands);
  g_free(operation);
}

static struct hlfir_operation *operation_new(const char *text, guint line) {
  struct hlfir_operation *operation = g_new(struct hlfir_operation, 1);
  guint indent = (guint)strspn(text, " ");
  const char *start = text + indent, *name = *start == '%' ? strstr(start, "= \"") : NULL;
  name = name ? name + strlen("= \"") : *start == '"' ? start + 1 : "";
  const char *open = strchr(name, '(');
  g_autofree char *operands = open ? g_strndup(open + 1, strcspn(open + 1, ")")) : g_strdup("");
  *operation = (struct hlfir_operation){g_string_new(start),
                                        g_string_new(NULL),
                                        g_strndup(start, *start == '%' ? strcspn(start, ": ") : 0),
                                        g_strndup(name, strcspn(name, "\"")),
                                        g_strsplit(operands, ", ", -1),
                                        line,
                                        indent};
  return operation;
}

struct hlfir hlfir_read(const char *text) {
  struct hlfir module = {g_ptr_array_new_with_free_func(operation_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line; line++) {
    struct hlfir_operation *operation = operation_new(*line, module.operations->len);
    g_ptr_array_add(module.operations, operation);
    /* The generic syntax gives each value of a module a number of its own. */
    g_hash_table_insert(module.by_result, operation->result, operation);
    if (strstr(*line, "sym_name = ")) {
      g_autofree char *symbol =
          g_strconcat("@", operation_find(operation, "sym_name = \"([^\"]*)"), NULL);
      g_hash_table_insert(module.by_result, (void *)g_intern_string(symbol), operation);
    }
  }
  g_hash_table_remove(module.by_result, "");
  g_ptr_array_add(module.operations, operation_new("", module.operations->len));
  return module;
}

GString *hlfir_text(const struct hlfir *module) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < module->operations->len; i++) {
    const struct hlfir_operation *operation = hlfir_line(module, i);
    g_string_append_printf(text, "%s%s\n", operation->before->str, operation->text->str);
  }
  return text;
}

void hlfir_clear(struct hlfir *module) {
  g_hash_table_unref(module->declared);
  g_hash_table_unref(module->by_result);
  g_ptr_array_unref(module->operations);
}

struct hlfir_operation *hlfir_definition(const struct hlfir *module, const char *value) {
  struct hlfir_operation *found =
      g_hash_table_lookup(module->by_result, piece_of(value, strcspn(value, "#")));
  return found ? found : hlfir_line(module, G_MAXUINT);
}

struct hlfir_operation *hlfir_region_end(const struct hlfir *module,
                                         const struct hlfir_operation *operation) {
  struct hlfir_operation *end = hlfir_line(module, operation->line);
  if (g_str_has_suffix(operation->text->str, "({"))
    while (end->text->len &&
           (end->indent > operation->indent || !g_str_has_prefix(end->text->str, "})")))
      end = hlfir_line(module, end->line + 1);
  return end;
}

void hlfir_declare(struct hlfir *module, const char *function, const char *type) {
  guint line = 0;
  while (line < module->operations->len &&
         !operation_is(hlfir_line(module, line), "builtin.module"))
    line++;
  if (g_hash_table_add(module->declared, g_strdup(function)))
    g_string_append_printf(hlfir_line(module, line + 1)->before,
                           "func.func private @%s%s loc(unknown)\n", function, type);
}

bool operation_is(const struct hlfir_operation *operation, const char *name) {
  return g_str_equal(operation->name, name);
}

size_t type_length(const char *types) {
  const char *next = types;
  for (int depth = 0; *next && (depth > 0 || !strchr(",)}", *next)); next++)
    if (strchr("<({", *next))
      depth++;
    else if (strchr(">)}", *next) && next[-1] != '-')
      depth--;
  return (size_t)(next - types);
}

/* The bracket in front of the operands' types. */
static const char *types_of(const struct hlfir_operation *operation) {
  const char *text = operation->text->str, *types = strstr(text, " : (");
  return types ? types + strlen(" : ") : text + operation->text->len;
}

/* Where the type of that operand begins, or the closing bracket. */
static const char *nth_type(const struct hlfir_operation *operation, guint index) {
  const char *type = types_of(operation);
  for (type += *type == '('; index > 0; index--) {
    type += type_length(type);
    type += strspn(type, ", ");
  }
  return type;
}

const char *operation_operand_type(const struct hlfir_operation *operation, guint index) {
  const char *type = nth_type(operation, index);
  return piece_of(type, type_length(type));
}

const char *operation_result_type(const struct hlfir_operation *operation) {
  const char *type = closing_bracket(types_of(operation));
  type += strspn(type, ") ->");
  const char *end = strstr(type, " loc(");
  return piece_of(type, end ? (size_t)(end - type) : 0);
}

guint operation_group_size(const struct hlfir_operation *operation, guint group) {
  g_auto(GStrv) sizes = g_strsplit(operation_find(operation, groups_pattern), ", ", -1);
  return group < g_strv_length(sizes) ? (guint)strtoul(sizes[group], NULL, 10) : 0;
}

static guint last_group(const struct hlfir_operation *operation) {
  enum { MOST_GROUPS = 16 };
  guint group = MOST_GROUPS;
  while (group > 0 && !operation_group_size(operation, group))
    group--;
  return group;
}

static void set_group_size(struct hlfir_operation *operation, guint group, guint size) {
  g_auto(GStrv) sizes = g_strsplit(operation_find(operation, groups_pattern), ", ", -1);
  if (group >= g_strv_length(sizes))
    return;
  g_free(sizes[group]);
  sizes[group] = g_strdup_printf("%u", size);
  g_autofree char *list = g_strjoinv(", ", sizes);
  operation_replace(operation, groups_pattern, list);
}

void operation_put_before(struct hlfir_operation *operation, const char *format, ...) {
  va_list values;
  va_start(values, format);
  g_string_append_vprintf(operation->before, format, values);
  va_end(values);
  const char *place = operation_find(operation, " loc\\(.*?(\"[^\"]*\":\\d+:\\d+)");
  g_string_append_printf(operation->before, " loc(%s)\n", *place ? place : "unknown");
}

void operation_set_first_operand(struct hlfir_operation *operation, const char *value) {
  operation_replace(operation, "\\((%[^,)]*)", value);
}

void operation_drop_operands(struct hlfir_operation *operation, guint count) {
  for (; count > 0; count--) {
    guint group = last_group(operation), last = 0;
    for (const char *next = operation_find(operation, operands_pattern); *next; next++)
      last += *next == ',';
    const char *type = nth_type(operation, last);
    g_string_erase(operation->text, type - operation->text->str - (gssize)strlen(", "),
                   (gssize)(strlen(", ") + type_length(type)));
    operation_replace(operation, "^[^(]*\\([^)]*(, [^,)]*)\\)", "");
    set_group_size(operation, group, operation_group_size(operation, group) - 1);
  }
}

void operation_add_operand(const struct hlfir *module, struct hlfir_operation *operation,
                           int wanted, const char *value, const char *type) {
  guint group = wanted == LAST_GROUP ? last_group(operation) : (guint)wanted;
  struct hlfir_operation *end = hlfir_region_end(module, operation);
  g_autofree char *operand = g_strconcat(", ", value, NULL),
                  *its_type = g_strconcat(", ", type, NULL);
  g_string_insert(end->text, closing_bracket(types_of(end)) - end->text->str, its_type);
  operation_replace(operation, "^[^(]*\\([^)]*()\\)", operand);
  set_group_size(operation, group, operation_group_size(operation, group) + 1);
}
