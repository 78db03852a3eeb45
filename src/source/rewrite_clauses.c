/* Edits to the user's own map clauses. */
#include "source/rewrite.h"

static const struct clause_change *change_of(GArray *changes, const struct pragma_item *item) {
  for (unsigned i = 0; i < changes->len; i++)
    if (g_array_index(changes, struct clause_change, i).item == item)
      return &g_array_index(changes, struct clause_change, i);
  return NULL;
}

static const char *type_of_item(GArray *changes, const struct pragma_item *item) {
  const struct clause_change *change = change_of(changes, item);
  return change ? map_word(change->to, change->from)
                : map_word(item->clause->to, item->clause->from);
}

static char *text_of_item(GArray *changes, const struct pragma_item *item) {
  const struct clause_change *change = change_of(changes, item);
  if (!change || !change->bounds)
    return text_at(item->position);
  return g_strconcat(text_at(item->base), change->bounds, text_at(item->rest), NULL);
}

static unsigned column_of(const struct source_file *file, unsigned offset) {
  return offset - start_of_line(file, line_at(file, offset));
}

/* Where all items keep one type, only the words that change are replaced. */
static void edit_in_place(GArray *changes, GPtrArray *items, GArray *edits) {
  const struct pragma_item *first = items->pdata[0];
  const struct pragma_clause *clause = first->clause;
  struct source_file *file = clause->position.file;
  const char *type = type_of_item(changes, first);
  if (type != map_word(clause->to, clause->from)) {
    unsigned start = skip_blanks(
        file->text, skip_blanks(file->text, skip_word(file->text, clause->position.start)) + 1);
    add_edit(
        edits,
        (struct position){file, start, clause->has_type ? skip_word(file->text, start) : start},
        g_strconcat(type, clause->has_type ? "" : ": ", NULL), 0);
  }
  FOR_EACH(const struct pragma_item, item, items) {
    const struct clause_change *change = change_of(changes, item);
    if (change && change->bounds)
      add_edit(edits, item->position, text_of_item(changes, item), 1);
  }
}

static void split_clause(GArray *changes, GPtrArray *items, const struct pragma *pragma,
                         GArray *edits) {
  struct position at = ((const struct pragma_item *)items->pdata[0])->clause->position;
  g_autofree char *indentation = indentation_at(at.file, pragma->position.start);
  GString *text = g_string_new(NULL);
  while (items->len) {
    const char *type = type_of_item(changes, items->pdata[0]);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < items->len;)
      if (type_of_item(changes, items->pdata[i]) == type)
        g_ptr_array_add(texts, text_of_item(changes, g_ptr_array_remove_index(items, i)));
      else
        i++;
    for (unsigned i = 0; i < texts->len; i++) {
      g_autofree char *piece =
          g_strdup_printf("%s%s%s%s%c", i ? "" : "map(", i ? "" : type, i ? "" : ": ",
                          (char *)texts->pdata[i], i + 1 < texts->len ? ',' : ')');
      text->len ? append_wrapped(text, at.file, indentation, column_of(at.file, at.start), piece)
                : (void)g_string_append(text, piece);
    }
  }
  add_edit(edits, at, g_string_free(text, false), 0);
}

static void edit_clause(GArray *changes, const struct clause_change *change, GArray *edits) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  bool uniform = true;
  FOR_EACH(struct pragma_item, item, change->pragma->items) {
    if (item->clause != change->item->clause)
      continue;
    g_ptr_array_add(items, item);
    uniform &= type_of_item(changes, item) == type_of_item(changes, change->item);
  }
  uniform ? edit_in_place(changes, items, edits)
          : split_clause(changes, items, change->pragma, edits);
}

static void add_implicit(GArray *changes, const struct pragma *pragma, GArray *edits) {
  struct position end = {pragma->position.file, pragma->end_of_clauses, pragma->end_of_clauses};
  g_autofree char *indentation = indentation_at(end.file, pragma->position.start);
  GString *text = g_string_new(NULL);
  for (unsigned i = 0; i < changes->len; i++) {
    const struct clause_change *change = &g_array_index(changes, struct clause_change, i);
    g_autofree char *piece = g_strdup_printf("map(%s: %s%s)", map_word(change->to, change->from),
                                             change->name, change->bounds ? change->bounds : "");
    if (change->pragma == pragma && !change->item)
      append_wrapped(text, end.file, indentation, column_of(end.file, end.start), piece);
  }
  add_edit(edits, end, g_string_free(text, false), 2);
}

void write_clause_changes(GArray *changes, GArray *edits) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < changes->len; i++) {
    const struct clause_change *change = &g_array_index(changes, struct clause_change, i);
    if (!change->item && g_hash_table_add(done, (void *)change->pragma))
      add_implicit(changes, change->pragma, edits);
    if (change->item && g_hash_table_add(done, (void *)change->item->clause))
      edit_clause(changes, change, edits);
  }
}
