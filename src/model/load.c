#include "model/load.h"

#include "base/basics.h"
#include "text/error.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool read_all(FILE *stream, GString *text, GError **error) {
  const size_t limit = LARGEST_DOCUMENT_MIB * MIB;
  struct stat status;
  bool too_large = fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > limit;
  char buffer[1 << 16];
  while (!too_large && !feof(stream) && !ferror(stream)) {
    g_string_append_len(text, buffer, (gssize)fread(buffer, 1, sizeof buffer, stream));
    too_large = text->len > limit;
  }
  if (too_large)
    return set_error(error, "it is larger than the limit of %d MiB", LARGEST_DOCUMENT_MIB);
  return !ferror(stream) || set_error(error, "%s", g_strerror(errno));
}

GString *text_file_read(const char *path, GError **error) {
  FILE *stream = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rbe");
  g_autoptr(GString) text = g_string_new(NULL);
  bool read = stream ? read_all(stream, text, error) : set_error(error, "%s", g_strerror(errno));
  if (stream)
    (void)fclose(stream);
  if (read && memchr(text->str, '\0', text->len))
    read = set_error(error, "it is binary or UTF-16, not UTF-8 text; save it as UTF-8");
  if (g_str_has_prefix(text->str, "\xef\xbb\xbf"))
    g_string_erase(text, 0, 3);
  return read ? g_steal_pointer(&text) : NULL;
}

static json_t *parse(const GString *text, GError **error) {
  json_error_t problem;
  json_t *document = json_loadb(text->str, text->len, JSON_REJECT_DUPLICATES, &problem);
  if (document)
    return document;
  const char *start = text->str + strspn(text->str, " \t\r\n");
  if (!*start)
    (void)set_error(error, "it is empty");
  else if (*start != '{' && *start != '[')
    (void)set_error(error, "it is not JSON; profiles come from 'trace -o' or 'audit -o', results "
                           "from '--format json'");
  else if (json_error_code(&problem) == json_error_premature_end_of_input ||
           (size_t)problem.position >= text->len)
    (void)set_error(error, "it is cut off at line %d", problem.line);
  else
    (void)set_error(error, "it is not valid JSON at line %d, column %d: %s", problem.line,
                    problem.column, problem.text);
  return NULL;
}

json_t *document_load(const char *path, GError **error) {
  g_autoptr(GString) text = text_file_read(path, error);
  json_auto_t *document = text ? parse(text, error) : NULL;
  if (document && document_check(document, error))
    return json_incref(document);
  g_prefix_error(error, "cannot read %s: ", path);
  return NULL;
}
