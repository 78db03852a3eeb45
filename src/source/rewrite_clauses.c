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

/* With the comments that stand in `around`. */
static char *text_of_item(GArray *changes, const struct pragma_item *item, struct position around) {
  const struct clause_change *change = change_of(changes, item);
  GString *text = g_string_new(text_at(change && change->bounds ? item->base : item->position));
  if (change && change->bounds)
    g_string_append_printf(text, "%s%s", change->bounds, text_at(item->rest));
  const char *next = around.file->text + around.start, *end = around.file->text + around.end;
  for (const char *close; next < end && (next = g_strstr_len(next, end - next, "/*")) &&
                          (close = strstr(next + 2, "*/"));
       next = close + 2)
    g_string_append_printf(text, " %.*s", (int)(close + 2 - next), next);
  return g_string_free(text, false);
}

/* Each item with all up to the next one. */
static GHashTable *texts_of_items(GArray *changes, GPtrArray *items) {
  GHashTable *texts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (unsigned i = 0; i < items->len; i++) {
    const struct pragma_item *item = items->pdata[i];
    struct position around = item->clause->position;
    around.start = i ? item->position.start : around.start;
    if (i + 1 < items->len)
      around.end = ((const struct pragma_item *)items->pdata[i + 1])->position.start;
    g_hash_table_insert(texts, (void *)item, text_of_item(changes, item, around));
  }
  return texts;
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
      add_edit(edits, item->position, text_of_item(changes, item, item->position), 1);
  }
}

static void split_clause(GArray *changes, GPtrArray *items, const struct pragma *pragma,
                         GArray *edits) {
  struct position at = ((const struct pragma_item *)items->pdata[0])->clause->position;
  g_autofree char *indentation = indentation_at(at.file, pragma->position.start);
  g_autoptr(GHashTable) all = texts_of_items(changes, items);
  GString *text = g_string_new(NULL);
  while (items->len) {
    const char *type = type_of_item(changes, items->pdata[0]);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (unsigned i = 0; i < items->len;)
      if (type_of_item(changes, items->pdata[i]) == type)
        g_ptr_array_add(texts, g_hash_table_lookup(all, g_ptr_array_remove_index(items, i)));
      else
        i++;
    for (unsigned i = 0; i < texts->len; i++) {
      g_autofree char *piece =
          g_strdup_printf("%s%s%s%s%c", i ? "" : "map(", i ? "" : type, i ? "" : ": ",
                          (char *)texts->pdata[i], i + 1 < texts->len ? ',' : ')');
      append_wrapped(text, at.file, indentation, column_of(at.file, at.start), piece);
    }
  }
  /* The clause has a blank before it already. */
  g_string_erase(text, 0, 1);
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
    /* A guarded section is long, so its clause is wrapped anew. */
    const struct clause_change *own = change_of(changes, item);
    uniform &= !own || !own->bounds || !strchr(own->bounds, '?');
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
