#include "collect/sources.h"

#include "text/fortran_directive.h"

#include <stdbool.h>

enum { LONGEST_SHOWN = 400 };

/* Of `char *`; empty if the file cannot be read. */
static GPtrArray *lines_of(const char *path) {
  static GHashTable *files;
  if (!files)
    files = g_hash_table_new(g_str_hash, g_str_equal);
  GPtrArray *lines = g_hash_table_lookup(files, path);
  if (lines)
    return lines;
  lines = g_ptr_array_new();
  g_hash_table_insert(files, g_strdup(path), lines);
  char *text = NULL;
  if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL))
    for (char *line; (line = strsep(&text, "\n"));)
      g_ptr_array_add(lines, g_strchomp(line));
  return lines;
}

static const char *unindented(const GPtrArray *lines, unsigned line) {
  const char *text = line > 0 && line <= lines->len ? lines->pdata[line - 1] : "";
  return text + strspn(text, " \t\f\v");
}

static const GPtrArray *lines_in(const char *folder, const char *file) {
  g_autofree char *path =
      folder && !g_path_is_absolute(file) ? g_build_filename(folder, file, NULL) : g_strdup(file);
  return lines_of(path);
}

const char *source_text(const char *folder, const char *file, unsigned line) {
  const GPtrArray *lines = lines_in(folder, file);
  return line > 0 && line <= lines->len ? lines->pdata[line - 1] : NULL;
}

char *source_statement(const char *folder, const char *file, unsigned line) {
  const GPtrArray *lines = lines_in(folder, file);
  if (line == 0 || line > lines->len)
    return NULL;
  char *directive =
      fortran_directive((char **)lines->pdata + line - 1, lines->len - line + 1, &(size_t){0});
  if (directive)
    return directive;
  GString *text = g_string_new(unindented(lines, line));
  for (; line < lines->len && g_str_has_suffix(text->str, "\\"); line++)
    g_string_append(g_string_truncate(text, text->len - 1), unindented(lines, line + 1));
  return g_string_free(text, false);
}

char *source_line(const char *folder, const char *file, unsigned line) {
  g_autofree char *text = source_statement(folder, file, line);
  return text && strlen(text) > LONGEST_SHOWN ? g_strdup_printf("%.*s...", LONGEST_SHOWN, text)
                                              : g_steal_pointer(&text);
}

static bool matches(const char *pattern, const char *text) {
  return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

unsigned source_line_for_directive(const char *folder, const char *file, unsigned line) {
  static const char governs[] = "^#\\s*pragma\\s+(?!omp\\s+(target\\s+(update|enter|exit)|taskwait|"
                                "barrier|flush|section\\b))";
  const GPtrArray *lines = lines_in(folder, file);
  for (unsigned above = line - 1; above > 0 && line <= lines->len; above--) {
    const char *text = unindented(lines, above), *before = unindented(lines, above - 1);
    if (matches("^(//|/\\*.*\\*/$|$)", text) || g_str_has_suffix(before, "\\"))
      continue;
    bool opens_shared_loop = matches("^for\\b.*\\{$", text) && matches(governs, before);
    if (!opens_shared_loop && !matches(governs, text) &&
        matches("^#|\\belse\\b|\\*/$|[;{}:]\\s*(//.*)?$", text))
      break;
    line = above;
  }
  return line;
}

unsigned source_line_for_fortran_directive(const char *folder, const char *file, unsigned line) {
  const GPtrArray *lines = lines_in(folder, file);
  return line > 0 && line <= lines->len
             ? 1 + (unsigned)fortran_place_for_directive((char **)lines->pdata, line - 1)
             : line;
}
