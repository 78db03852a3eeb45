#include "text/file.h"

#include "base/basics.h"
#include "text/error.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool read_all(FILE *stream, GString *text, GError **error) {
  const size_t limit = LARGEST_FILE_MIB * MIB;
  struct stat status;
  size_t expected = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
  bool too_large = expected > limit;
  for (size_t piece = expected + 64 * KIB; !too_large && !feof(stream) && !ferror(stream);) {
    size_t length = text->len;
    g_string_set_size(text, length + piece);
    g_string_truncate(text, length + fread(text->str + length, 1, piece, stream));
    too_large = text->len > limit;
  }
  if (too_large)
    return set_error(error, "it is larger than the limit of %d MiB", LARGEST_FILE_MIB);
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
