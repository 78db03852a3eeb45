/* New directives before and after statements, with the braces and the variables that they need. */
#include "source/rewrite.h"

/* In the order in which they are written. */
static const struct {
  enum insertion_kind kind;
  const char *words;
  bool after;
} directives[] = {{FETCH_BEFORE, "update", false},     {EXIT_BEFORE, "exit data", false},
                  {ENTER_BEFORE, "enter data", false}, {DATA_REGION, "data", false},
                  {SEND_AFTER, "update", true},        {FETCH_AFTER, "update", true},
                  {EXIT_AFTER, "exit data", true}};

struct writer {
  GArray *insertions, *edits;
  GHashTable *variables; /* New variables' names, by their statement and value. */
  GHashTable *taken;     /* Their names within each function. */
};

static bool starts_line(const struct source_file *file, unsigned offset) {
  unsigned line = start_of_line(file, line_at(file, offset));
  return line + strspn(file->text + line, " \t") >= offset;
}

static const char *one_level(const struct source_file *file) {
  for (unsigned line = 2; line <= file->lines->len; line++) {
    const char *text = file->text + start_of_line(file, line);
    size_t width = strspn(text, " \t");
    if (width && g_ascii_isalpha(text[width]) && (*text == '\t' || width > 1))
      return *text == '\t' ? "\t" : g_strndup(text, MIN(width, 4));
  }
  return "  ";
}

/* That of the first line of code, since directives often have none. */
static char *indentation_of(const struct syntax *statement) {
  while (statement->kind == PRAGMA_NODE && statement->pragma->kind != STANDALONE_PRAGMA)
    statement = statement->children[0];
  struct position at = statement->position;
  unsigned offset = at.start;
  while (at.file->text[offset] == '#' && offset < at.end)
    offset = skip_blanks(at.file->text, start_of_line(at.file, line_at(at.file, offset) + 1));
  return indentation_at(at.file, MIN(offset, at.end));
}

static bool indents_directives(const struct source_file *file) {
  FOR_EACH(const struct pragma, pragma, file->pragmas) {
    if (pragma_offloads(pragma))
      return pragma->position.start > start_of_line(file, line_at(file, pragma->position.start));
  }
  return false;
}

static bool is_taken(const struct writer *writer, const struct function *function,
                     const char *name) {
  g_auto(GStrv) words = words_at(function->position);
  g_autofree char *key = g_strconcat(position_key(function->position), name, NULL);
  return g_strv_contains((const char *const *)words, name) ||
         !g_hash_table_add(writer->taken, (void *)g_intern_string(key));
}

/* `x` for `x_.data()` or `grid->x`, and `u_data` for `u`. */
static const char *new_name(const struct writer *writer, const struct insertion *item) {
  g_autoptr(GRegex) noise = g_regex_new(
      "^.*(->|\\.(?!data\\())(m_|_)?|^m?_|_?\\.data\\(\\)$|_$|[][]", G_REGEX_RAW, 0, NULL);
  g_autofree char *stem = g_regex_replace_literal(noise, item->base, -1, 0, "", 0, NULL);
  char *name = g_strdup(stem);
  for (int count = 1; !*name || is_taken(writer, item->function, name); count++)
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

static const char *base_of(const struct writer *writer, const struct insertion *item) {
  if (!item->element)
    return item->base;
  if (!g_hash_table_contains(writer->variables, variable_key(item)))
    g_hash_table_insert(writer->variables, (void *)variable_key(item),
                        (void *)new_name(writer, item));
  return g_hash_table_lookup(writer->variables, variable_key(item));
}

static void declare_variables(const struct writer *writer, GPtrArray *items,
                              const char *indentation, GString *text) {
  g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct insertion, item, items) {
    if (!item->element || owner_of(item)->position.start != item->statement->position.start ||
        !g_hash_table_add(declared, (void *)variable_key(item)))
      continue;
    const char *type = item->function->is_cplusplus ? "auto" : item->element->spelling;
    if (!text_matches("^[\\w ]+$", type))
      type = g_strdup_printf("__typeof__(*%s)", item->base);
    g_string_append_printf(text, "%s%s *%s = %s;%s", indentation, type, base_of(writer, item),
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

static void append_clause(const struct writer *writer, GString *line, GPtrArray *items,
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
        g_strconcat(item == first ? start : "", base_of(writer, item), item->bounds, ")", NULL);
    append_wrapped(line, item->statement->position.file, indentation, 0, piece);
  }
}

static GString *directive_lines(const struct writer *writer, GPtrArray *all, bool after,
                                const char *indentation) {
  const struct source_file *file =
      ((const struct insertion *)all->pdata[0])->statement->position.file;
  GString *text = g_string_new(NULL);
  if (!after)
    declare_variables(writer, all, indentation, text);
  indentation = indents_directives(file) ? indentation : "";
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    FOR_EACH(struct insertion, item, all) {
      if (item->kind == directives[i].kind && directives[i].after == after)
        g_ptr_array_add(items, item);
    }
    if (!items->len)
      continue;
    g_autoptr(GString) line = g_string_new(indentation);
    g_string_append_printf(line, "#pragma omp target %s", directives[i].words);
    while (items->len)
      append_clause(writer, line, items, indentation);
    g_string_append_printf(text, "%s%s", line->str, line_end_of(file));
  }
  return text;
}

/* The start of a statement's first line, or of the #pragma and #if lines that belong to it. */
static unsigned place_before(struct position at) {
  const struct source_file *file = at.file;
  unsigned line = line_at(file, at.start), branch = branch_of_line(file, line_at(file, at.end - 1));
  for (unsigned above = line - 1; above > 0; above--) {
    g_autofree char *text = text_at(
        (struct position){at.file, start_of_line(file, above), start_of_line(file, above + 1)});
    bool governs = text_matches("^# ?pragma (omp (?!barrier|taskwait|flush|target "
                                "(up|en|ex))|unroll|nounroll|GCC (ivdep|unroll)|clang loop|acc )",
                                text);
    if (branch_of_line(file, line) == branch && !governs)
      break;
    line = above;
  }
  return start_of_line(file, line);
}

static unsigned before_blanks(const struct source_file *file, unsigned offset) {
  while (offset && g_ascii_isspace(file->text[offset - 1]))
    offset--;
  return offset;
}

static void write_before(const struct writer *writer, struct position at, GString *lines,
                         const char *indentation, const char *braces) {
  const struct source_file *file = at.file;
  const char *newline = line_end_of(file);
  /* Outer statements come first, and all come after what closes the statement before. */
  int64_t order = G_MAXUINT - at.end;
  if (!starts_line(file, at.start)) {
    add_edit(writer->edits, (struct position){at.file, before_blanks(file, at.start), at.start},
             g_strconcat(braces ? " {" : "", newline, lines->str, indentation, NULL), order);
    return;
  }
  unsigned start = place_before(at), header_end = before_blanks(file, start);
  g_autofree char *header = g_strndup(file->text + start_of_line(file, line_at(file, header_end)),
                                      header_end - start_of_line(file, line_at(file, header_end)));
  if (braces && !text_matches("#|//|/\\*|\\*/", header))
    add_edit(writer->edits, (struct position){at.file, header_end, header_end}, " {", order);
  else if (braces)
    g_string_prepend(lines, g_strconcat(braces, "{", newline, NULL));
  add_edit(writer->edits, (struct position){at.file, start, start}, lines->str, order);
}

static void write_after(const struct writer *writer, struct position at, GString *lines,
                        const char *indentation, const char *braces) {
  const struct source_file *file = at.file;
  const char *newline = line_end_of(file);
  if (braces)
    g_string_append_printf(lines, "%s}%s", braces, newline);
  unsigned next_line = start_of_line(file, line_at(file, at.end) + 1),
           next = skip_blanks(file->text, at.end);
  g_autofree char *rest = g_strndup(file->text + at.end, next_line - at.end);
  int64_t order = -(int64_t)at.start; /* Inner statements end first. */
  if (text_matches("^\\s*(//.*|/\\*.*\\*/)?\\s*$", rest) && next >= next_line) {
    add_edit(writer->edits, (struct position){at.file, next_line, next_line}, lines->str, order);
    return;
  }
  unsigned end = at.end + (unsigned)strspn(file->text + at.end, " \t");
  add_edit(writer->edits, (struct position){at.file, at.end, end},
           g_strconcat(newline, lines->str, braces ? braces : indentation, NULL), order);
}

static void write_statement(const struct writer *writer, GPtrArray *items) {
  const struct insertion *first = items->pdata[0];
  struct position at = first->statement->position;
  const struct source_file *file = at.file;
  char *indentation = indentation_of(first->statement);
  const char *outer = indentation;
  if (!starts_line(file, at.start) &&
      line_at(file, first->parent->position.start) == line_at(file, at.start))
    indentation = g_strconcat(indentation, one_level(file), NULL);
  else if (first->parent->kind != PRAGMA_NODE)
    outer = indentation_of(first->parent);
  GString *before = directive_lines(writer, items, false, indentation),
          *after = directive_lines(writer, items, true, indentation);
  if (first->statement->kind == INACTIVE_NODE) {
    unsigned top = start_of_line(file, line_at(file, at.start) + 1),
             bottom = start_of_line(file, line_at(file, at.end - 1));
    add_edit(writer->edits, (struct position){at.file, top, top}, before->str, 0);
    add_edit(writer->edits, (struct position){at.file, bottom, bottom}, after->str, 0);
    return;
  }
  bool lone_region = true;
  FOR_EACH(const struct insertion, item, items) {
    lone_region &= item->kind == DATA_REGION && !item->element;
  }
  const char *braces = first->parent->kind == BLOCK_NODE || lone_region ? NULL : outer;
  if (before->len || braces)
    write_before(writer, at, before, indentation, braces);
  if (after->len || braces)
    write_after(writer, at, after, indentation, braces);
}

void write_insertions(GArray *insertions, GArray *edits) {
  g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL),
                        taken = g_hash_table_new(NULL, NULL), done = g_hash_table_new(NULL, NULL);
  const struct writer writer = {insertions, edits, variables, taken};
  struct insertion *all = (struct insertion *)insertions->data;
  for (unsigned i = 0; i < insertions->len; i++) {
    struct position at = all[i].statement->position;
    if (!g_hash_table_add(done, (void *)position_key(at)))
      continue;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (unsigned j = i; j < insertions->len; j++)
      if (all[j].statement->position.file == at.file &&
          all[j].statement->position.start == at.start)
        g_ptr_array_add(items, &all[j]);
    write_statement(&writer, items);
  }
}
