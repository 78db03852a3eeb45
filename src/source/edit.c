#include "source/edit.h"

enum { LONGEST_LINE = 100 };

void add_edit(GArray *edits, struct position position, char *text, int64_t order) {
  g_array_append_vals(edits, &(struct edit){position, text, order}, 1);
}

static int compare_edits(const void *first, const void *second) {
  const struct edit *a = first, *b = second;
  if (a->position.file != b->position.file)
    return strcmp(a->position.file->path, b->position.file->path);
  if (a->position.start != b->position.start)
    return a->position.start < b->position.start ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

void sort_edits(GArray *edits) {
  g_array_sort(edits, compare_edits);
}

GPtrArray *edited_files(GArray *edits) {
  GPtrArray *files = g_ptr_array_new();
  for (unsigned i = 0; i < edits->len; i++)
    if (!files->len ||
        files->pdata[files->len - 1] != g_array_index(edits, struct edit, i).position.file)
      g_ptr_array_add(files, g_array_index(edits, struct edit, i).position.file);
  return files;
}

GString *edited_text(const struct source_file *file, GArray *edits) {
  GString *text = g_string_new(NULL);
  unsigned copied = 0;
  for (unsigned i = 0; i < edits->len; i++) {
    const struct edit *edit = &g_array_index(edits, struct edit, i);
    if (edit->position.file != file)
      continue;
    if (edit->position.start > copied)
      g_string_append_len(text, file->text + copied, edit->position.start - copied);
    g_string_append(text, edit->text);
    copied = MAX(copied, edit->position.end);
  }
  return g_string_append_len(text, file->text + copied, file->size - copied);
}

const char *map_word(bool to, bool from) {
  return to ? (from ? "tofrom" : "to") : from ? "from" : "alloc";
}

void append_wrapped(GString *text, const struct source_file *file, const char *indentation,
                    unsigned column, const char *piece) {
  const char *line = strrchr(text->str, '\n');
  size_t length = line ? strlen(line + 1) : column + text->len;
  if (length + strlen(piece) + strlen("  \\") > LONGEST_LINE)
    g_string_append_printf(text, " \\%s%s    %s", line_end_of(file), indentation, piece);
  else
    g_string_append_printf(text, " %s", piece);
}

bool starts_line(const struct source_file *file, unsigned offset) {
  unsigned line = start_of_line(file, line_at(file, offset));
  return line + strspn(file->text + line, " \t") >= offset;
}

const char *indentation_step(const struct source_file *file) {
  for (unsigned line = 2; line <= file->lines->len; line++) {
    const char *text = file->text + start_of_line(file, line);
    size_t width = strspn(text, " \t");
    if (width && g_ascii_isalpha(text[width]) && (*text == '\t' || width > 1))
      return *text == '\t' ? "\t" : g_strndup(text, MIN(width, 4));
  }
  return "  ";
}

unsigned before_blanks(const struct source_file *file, unsigned offset) {
  while (offset && g_ascii_isspace(file->text[offset - 1]))
    offset--;
  return offset;
}
