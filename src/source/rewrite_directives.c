/* The text of new directives, and of the variables that they need. */
#include "source/rewrite.h"

/* In the order in which they are written. */
static const struct {
  enum insertion_kind kind;
  bool after;
  const char *words;
} directives[] = {{FETCH_BEFORE, false, "update"},     {EXIT_BEFORE, false, "exit data"},
                  {ENTER_BEFORE, false, "enter data"}, {DATA_REGION, false, "data"},
                  {SEND_AFTER, true, "update"},        {FETCH_AFTER, true, "update"},
                  {EXIT_AFTER, true, "exit data"}};

static bool indents_directives(const struct source_file *file) {
  FOR_EACH(const struct pragma, pragma, file->pragmas) {
    if (pragma_offloads(pragma))
      return pragma->position.start > start_of_line(file, line_at(file, pragma->position.start));
  }
  return false;
}

static bool is_taken(const struct new_variables *variables, const struct insertion *item,
                     const char *name) {
  const struct function *function = item->function;
  g_autofree char *word = g_strdup_printf("(?<!\\.|->)\\b%s\\b", name);

  g_autofree char *body = text_at(function->position);
  g_autofree char *key = g_strconcat(position_key(function->position), name, NULL);
  return text_matches(word, body) || text_matches(word, item->base) ||
         text_matches(word, item->bounds) ||
         !g_hash_table_add(variables->taken, (void *)g_intern_string(key));
}

char *name_stem(const char *text) {
  static GRegex *noise;
  if (!noise)
    noise = g_regex_new("^(.*(->|\\.)(?!(data|get)\\(\\)$)|)(get_|m_(?=\\w)|_)?|(_|\\(\\))?(\\.("
                        "data|get)\\(\\))?$|[][]",
                        G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(noise, text, -1, 0, "", 0, NULL);
}

/* The stem, or `u_data` if `u` is taken. */
static const char *new_name(const struct new_variables *variables, const struct insertion *item) {
  g_autofree char *stem = name_stem(item->base);
  char *name = g_strdup(stem);
  for (int count = 1; !*name || is_taken(variables, item, name); count++)
    name =
        count == 1 ? g_strdup_printf("%s_data", stem) : g_strdup_printf("%s_data%d", stem, count);
  return name;
}

static const struct syntax *owner_of(const struct insertion *item) {
  return item->owner ? item->owner : item->statement;
}

static const char *variable_key(const struct insertion *item) {
  return g_intern_string(g_strconcat(position_key(owner_of(item)->position), item->base, NULL));
}

static const char *base_of(const struct new_variables *variables, const struct insertion *item) {
  if (!item->element)
    return item->base;
  if (!g_hash_table_contains(variables->names, variable_key(item)))
    g_hash_table_insert(variables->names, (void *)variable_key(item),
                        (void *)new_name(variables, item));
  return g_hash_table_lookup(variables->names, variable_key(item));
}

static void declare_variables(const struct new_variables *variables, GPtrArray *items,
                              const char *indentation, GString *text) {
  g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct insertion, item, items) {
    if (!item->element || owner_of(item)->position.start != item->statement->position.start ||
        !g_hash_table_add(declared, (void *)variable_key(item)))
      continue;
    const char *type = item->function->is_cplusplus ? "auto" : item->element->spelling;
    if (!text_matches("^[\\w ]+$", type))
      type = g_strdup_printf("__typeof__(*%s)", item->base);
    g_string_append_printf(text, "%s%s *%s = %s;%s", indentation, type, base_of(variables, item),
                           item->base, line_end_of(item->statement->position.file));
  }
}

static const char *clause_start(const struct insertion *item) {
  switch (item->kind) {
  case FETCH_BEFORE:
  case FETCH_AFTER:
    return "from(";
  case SEND_AFTER:
    return "to(";
  case EXIT_BEFORE:
  case EXIT_AFTER:
    return item->from ? "map(from: " : "map(release: ";
  default:
    return g_intern_string(
        g_strdup_printf("map(%s: ", map_word(item->to, item->kind == DATA_REGION && item->from)));
  }
}

static void append_clause(const struct new_variables *variables, GString *line, GPtrArray *items,
                          const char *indentation) {
  const struct insertion *first = items->pdata[0];
  const char *start = clause_start(first);
  for (unsigned i = 0; i < items->len;) {
    const struct insertion *item = items->pdata[i];
    if (clause_start(item) != start) {
      i++;
      continue;
    }
    g_ptr_array_remove_index(items, i);
    if (item != first)
      line->str[line->len - 1] = ',';
    g_autofree char *piece =
        g_strconcat(item == first ? start : "", base_of(variables, item), item->bounds, ")", NULL);
    append_wrapped(line, item->statement->position.file, indentation, 0, piece);
  }
}

/* They need the same `if` and `device`, and Clang takes one section of each array. */
static bool may_share_directive(GPtrArray *items, const struct insertion *item) {
  FOR_EACH(const struct insertion, other, items) {
    if (strcmp(other->clauses, item->clauses) != 0 || strcmp(other->base, item->base) == 0)
      return false;
  }
  return true;
}

/* Takes from `all` the items that can go with the first. */
static void append_directive(const struct new_variables *variables, GString *text,
                             const char *words, GPtrArray *all, const char *indentation) {
  const struct insertion *first = all->pdata[0];
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  for (unsigned i = 0; i < all->len;)
    if (may_share_directive(items, all->pdata[i]))
      g_ptr_array_add(items, g_ptr_array_remove_index(all, i));
    else
      i++;
  g_autoptr(GString) line = g_string_new(indentation);
  g_string_append_printf(line, "#pragma omp target %s%s", words, first->clauses);
  while (items->len)
    append_clause(variables, line, items, indentation);
  g_string_append_printf(text, "%s%s", line->str, line_end_of(first->statement->position.file));
}

GString *directive_lines(const struct new_variables *variables, GPtrArray *all, bool after,
                         const char *indentation) {
  const struct source_file *file =
      ((const struct insertion *)all->pdata[0])->statement->position.file;
  GString *text = g_string_new(NULL);
  if (!after)
    declare_variables(variables, all, indentation, text);
  indentation = indents_directives(file) ? indentation : "";
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FOR_EACH(struct insertion, item, all) {
      if (item->kind == directives[i].kind && directives[i].after == after)
        g_ptr_array_add(items, item);
    }
    while (items->len)
      append_directive(variables, text, directives[i].words, items, indentation);
  }
  return text;
}
