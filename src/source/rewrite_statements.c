/* Puts new directives before and after statements, with the braces that they need. */
#include "source/rewrite.h"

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

static void write_before(GArray *edits, struct position at, GString *lines, const char *indentation,
                         const char *braces) {
  const struct source_file *file = at.file;
  const char *newline = line_end_of(file);
  /* Outer statements come first, and all come after what closes the statement before. */
  int64_t order = G_MAXUINT - at.end;
  if (!starts_line(file, at.start)) {
    add_edit(edits, (struct position){at.file, before_blanks(file, at.start), at.start},
             g_strconcat(braces ? " {" : "", newline, lines->str, indentation, NULL), order);
    return;
  }
  unsigned start = place_before(at), header_end = before_blanks(file, start);
  g_autofree char *header = g_strndup(file->text + start_of_line(file, line_at(file, header_end)),
                                      header_end - start_of_line(file, line_at(file, header_end)));
  if (braces && !text_matches("#|//|/\\*|\\*/", header))
    add_edit(edits, (struct position){at.file, header_end, header_end}, " {", order);
  else if (braces)
    g_string_prepend(lines, g_strconcat(braces, "{", newline, NULL));
  add_edit(edits, (struct position){at.file, start, start}, lines->str, order);
}

static void write_after(GArray *edits, struct position at, GString *lines, const char *indentation,
                        const char *braces) {
  const struct source_file *file = at.file;
  const char *newline = line_end_of(file);
  if (braces)
    g_string_append_printf(lines, "%s}%s", braces, newline);
  unsigned next_line = start_of_line(file, line_at(file, at.end) + 1),
           next = skip_blanks(file->text, at.end);
  g_autofree char *rest = g_strndup(file->text + at.end, next_line - at.end);
  int64_t order = -(int64_t)at.start; /* Inner statements end first. */
  if (text_matches("^\\s*(//.*|/\\*.*\\*/)?\\s*$", rest) && next >= next_line) {
    add_edit(edits, (struct position){at.file, next_line, next_line}, lines->str, order);
    return;
  }
  unsigned end = at.end + (unsigned)strspn(file->text + at.end, " \t");
  add_edit(edits, (struct position){at.file, at.end, end},
           g_strconcat(newline, lines->str,
                       braces                   ? braces
                       : file->text[end] == '}' ? indentation_at(file, at.start)
                                                : indentation,
                       NULL),
           order);
}

static void write_statement(const struct new_variables *variables, GPtrArray *items,
                            GArray *edits) {
  const struct insertion *first = items->pdata[0];
  struct position at = first->statement->position;
  const struct source_file *file = at.file;
  char *indentation = indentation_of(first->statement);
  const char *outer = indentation;
  if (!starts_line(file, at.start) &&
      line_at(file, first->parent->position.start) == line_at(file, at.start))
    indentation = g_strconcat(indentation, indentation_step(file), NULL);
  else if (first->parent->kind != PRAGMA_NODE)
    outer = indentation_of(first->parent);
  GString *before = directive_lines(variables, items, false, indentation),
          *after = directive_lines(variables, items, true, indentation);
  if (first->statement->kind == INACTIVE_NODE) {
    unsigned top = start_of_line(file, line_at(file, at.start) + 1),
             bottom = start_of_line(file, line_at(file, at.end - 1));
    add_edit(edits, (struct position){at.file, top, top}, before->str, 0);
    add_edit(edits, (struct position){at.file, bottom, bottom}, after->str, 0);
    return;
  }
  bool lone_region = true;
  FOR_EACH(const struct insertion, item, items) {
    lone_region &= item->kind == DATA_REGION && !item->element;
  }
  const char *braces = first->parent->kind == BLOCK_NODE || lone_region ? NULL : outer;
  if (before->len || braces)
    write_before(edits, at, before, indentation, braces);
  if (after->len || braces)
    write_after(edits, at, after, indentation, braces);
}

void write_insertions(GArray *insertions, GArray *edits) {
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL), taken = g_hash_table_new(NULL, NULL),
                        done = g_hash_table_new(NULL, NULL);
  const struct new_variables variables = {names, taken};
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
    write_statement(&variables, items, edits);
  }
}
