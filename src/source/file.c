#include "source/file.h"

#include <stdlib.h>

static void find_lines(struct source_file *file) {
  g_autoptr(GArray) outer = g_array_new(false, false, sizeof(unsigned));
  struct source_line line = {g_str_has_prefix(file->text, "\xEF\xBB\xBF") ? 3 : 0, 0};
  for (;;) {
    g_array_append_val(file->lines, line);
    const char *text = file->text + line.start;
    text += strspn(text, " \t");
    if (*text == '#') {
      text += 1 + strspn(text + 1, " \t");
      if (g_str_has_prefix(text, "if"))
        g_array_append_val(outer, line.branch);
      if (g_str_has_prefix(text, "if") || g_str_has_prefix(text, "el"))
        line.branch = file->lines->len;
      if (g_str_has_prefix(text, "endif") && outer->len) {
        line.branch = g_array_index(outer, unsigned, outer->len - 1);
        g_array_set_size(outer, outer->len - 1);
      }
    }
    const char *end = strchr(text, '\n');
    if (!end)
      return;
    line.start = (unsigned)(end + 1 - file->text);
  }
}

struct source_file *source_file_read(const char *path, GError **error) {
  char *text = NULL;
  size_t size = 0;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  struct source_file *file = g_new(struct source_file, 1);
  *file = (struct source_file){g_intern_string(path), g_ptr_array_new(), text, (unsigned)size,
                               g_array_new(false, false, sizeof(struct source_line))};
  find_lines(file);
  return file;
}

unsigned line_at(const struct source_file *file, unsigned offset) {
  unsigned low = 1, high = file->lines->len;
  while (low < high) {
    unsigned middle = (low + high + 1) / 2;
    if (start_of_line(file, middle) <= offset)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

unsigned start_of_line(const struct source_file *file, unsigned line) {
  return line > file->lines->len ? file->size
                                 : g_array_index(file->lines, struct source_line, line - 1).start;
}

unsigned branch_of_line(const struct source_file *file, unsigned line) {
  return g_array_index(file->lines, struct source_line, line - 1).branch;
}

const char *line_end_of(const struct source_file *file) {
  const char *end = strchr(file->text, '\n');
  return end && end > file->text && end[-1] == '\r' ? "\r\n" : "\n";
}

char *indentation_at(const struct source_file *file, unsigned offset) {
  const char *line = file->text + start_of_line(file, line_at(file, offset));
  return g_strndup(line, strspn(line, " \t"));
}

unsigned skip_blanks(const char *text, unsigned offset) {
  for (const char *next = text + offset;;) {
    if (g_ascii_isspace(*next) || (*next == '\\' && g_ascii_isspace(next[1])))
      next++;
    else if (*next == '/' && next[1] == '/')
      next = strchrnul(next, '\n');
    else if (*next == '/' && next[1] == '*' && strstr(next + 2, "*/"))
      next = strstr(next + 2, "*/") + 2;
    else
      return (unsigned)(next - text);
  }
}

/* Past one character, or a whole literal. */
static unsigned skip_character(const char *text, unsigned offset) {
  char quote = text[offset++];
  if (quote != '"' && quote != '\'')
    return offset;
  while (text[offset] && text[offset] != quote && text[offset] != '\n')
    offset += text[offset] == '\\' && text[offset + 1] ? 2 : 1;
  return offset + (text[offset] == quote);
}

unsigned find_outside_brackets(const char *text, unsigned offset, unsigned end, const char *marks) {
  while ((offset = skip_blanks(text, offset)) < end && text[offset]) {
    if (text[offset] == ':' && text[offset + 1] == ':')
      offset += 2;
    else if (strchr(marks, text[offset]))
      return offset;
    else if (text[offset] == '?' && strchr(marks, ':'))
      offset = MIN(find_outside_brackets(text, offset + 1, end, ":") + 1, end);
    else
      offset =
          strchr("([{", text[offset]) ? skip_brackets(text, offset) : skip_character(text, offset);
  }
  return MIN(offset, end);
}

unsigned skip_brackets(const char *text, unsigned offset) {
  offset = find_outside_brackets(text, offset + 1, G_MAXUINT, ")]}");
  return offset + (text[offset] != 0);
}

unsigned skip_word(const char *text, unsigned offset) {
  while (g_ascii_isalnum(text[offset]) || text[offset] == '_' || (guchar)text[offset] > 127)
    offset++;
  return offset;
}

char *text_at(struct position position) {
  GString *text = g_string_new(NULL);
  for (unsigned offset = position.start; position.file && offset < position.end;) {
    const char *all = position.file->text;
    unsigned next = skip_blanks(all, offset);
    if (next > offset)
      g_string_append_c(text, ' ');
    else
      g_string_append_len(text, all + offset, (next = skip_character(all, offset)) - offset);
    offset = next;
  }
  return g_strstrip(g_string_free(text, false));
}

char **words_in(const char *text) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (unsigned offset = 0; text[offset];) {
    unsigned end = skip_word(text, offset);
    g_autofree char *word = g_strndup(text + offset, end - offset);
    if (*word && !g_ascii_isdigit(*word))
      g_strv_builder_add(words, word);
    offset = *word ? end : skip_character(text, offset);
  }
  return g_strv_builder_end(words);
}

bool text_matches(const char *pattern, const char *text) {
  static GHashTable *compiled;
  if (!compiled)
    compiled = g_hash_table_new(g_str_hash, g_str_equal);
  GRegex *regex = g_hash_table_lookup(compiled, pattern);
  if (!regex) {
    regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_hash_table_insert(compiled, g_strdup(pattern), regex);
  }
  return g_regex_match(regex, text, 0, NULL);
}

char *relative_path(const char *path) {
  g_autofree char *folder = realpath(".", NULL);
  g_auto(GStrv) from = g_strsplit(folder && folder[1] ? folder : "", "/", 0);
  g_auto(GStrv) to = g_strsplit(path, "/", 0);
  size_t shared = *from ? 0 : 1;
  while (*from && from[shared] && to[shared] && strcmp(from[shared], to[shared]) == 0)
    shared++;
  GString *way = g_string_new(NULL);
  for (size_t i = shared; *from && from[i]; i++)
    g_string_append(way, "../");
  g_autofree char *rest = g_strjoinv("/", to + shared);
  return g_string_free(g_string_append(way, rest), false);
}

char *position_name(struct position position) {
  if (!position.file)
    return g_strdup("a system header");
  g_autofree char *path = relative_path(position.file->path);
  return g_strdup_printf("%s:%u", path, line_at(position.file, position.start));
}

const char *position_key(struct position position) {
  g_autofree char *key = g_strdup_printf("%p:%u", (void *)position.file, position.start);
  return g_intern_string(key);
}
