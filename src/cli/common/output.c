#include "cli/common/output.h"

#include "text/error.h"
#include "text/names.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool wants_colour(int descriptor) {
  const char *refused = g_getenv("NO_COLOR");
  return isatty(descriptor) && !(refused && *refused) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static bool cannot_write(const char *path, GError **error) {
  return set_error(error, "cannot write %s: %s", path, g_strerror(errno));
}

static bool is_standard_output(const char *path) {
  return !path || g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
}

bool check_writable(const char *path, GError **error) {
  if (is_standard_output(path))
    return true;
  if (!*path)
    return set_error(error, "the output file's name is empty");
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return set_error(error, "cannot write %s: it is a folder", path);
  g_autofree char *folder = g_path_get_dirname(path);
  return access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK | X_OK) == 0) ||
         cannot_write(path, error);
}

/* Where a file is or would be, with all links followed. */
static char *resolved_path(const char *path) {
  if (is_standard_output(path))
    return g_strdup("standard output");
  char *real = realpath(path, NULL);
  if (real)
    return real;
  g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
  g_autofree char *real_folder = realpath(folder, NULL);
  return g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

bool check_distinct(const char *first, const char *second, GError **error) {
  if (!first || !second)
    return true;
  g_autofree char *a = resolved_path(first), *b = resolved_path(second);
  return !g_str_equal(a, b) || g_str_equal(a, "/dev/null") ||
         set_error(error, "two outputs go to %s, and one would be lost; give each its own name", a);
}

bool check_not_input(const char *path, char **inputs, GError **error) {
  struct stat output, input;
  if (is_standard_output(path) || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
    return true;
  for (; inputs && *inputs; inputs++)
    if (stat(*inputs, &input) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino)
      return set_error(error, "%s is also an input, and would be lost; write to another file",
                       path);
  return true;
}

static bool write_stream(FILE *stream, const GString *text) {
  return stream && fwrite(text->str, 1, text->len, stream) == text->len && fflush(stream) == 0;
}

bool write_output(const char *path, const GString *text, GError **error) {
  /* Past a file size limit, the write is to fail rather than the process. */
  (void)signal(SIGXFSZ, SIG_IGN);
  if (is_standard_output(path))
    return write_stream(stdout, text) || cannot_write("standard output", error);

  struct stat old;
  bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    FILE *device = fopen(path, "we");
    bool written = write_stream(device, text) || cannot_write(path, error);
    if (device)
      (void)fclose(device);
    return written;
  }
  /* The new file replaces what a link points to, not the link. */
  g_autofree char *target = exists ? realpath(path, NULL) : g_strdup(path);
  if (g_file_set_contents_full(target ? target : path, text->str, (gssize)text->len,
                               G_FILE_SET_CONTENTS_CONSISTENT,
                               exists ? (int)(old.st_mode & 0777) : 0666, error))
    return true;
  g_prefix_error(error, "cannot write %s: ", path);
  return false;
}

const struct format *format_from_extension(const char *path) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  for (const struct format *const *format = formats; dot && *format; format++)
    if (g_str_equal(dot + 1, (*format)->extension) || g_str_equal(dot + 1, (*format)->name))
      return *format;
  return &table_format;
}

const char *format_help(bool of_profiles) {
  g_autoptr(GString) help = g_string_new(NULL);
  for (const struct format *const *format = formats; *format; format++)
    if (of_profiles || !(*format)->only_profiles)
      g_string_append_printf(help, "%s%s", help->len ? ", " : "", (*format)->name);
  return g_intern_string(g_string_append(help, " (by the extension of -o, else table)")->str);
}

static const struct format *format_named(const char *name, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const struct format *const *format = formats; *format; format++)
    g_ptr_array_add(names, (void *)(*format)->name);
  g_ptr_array_add(names, NULL);
  size_t index = 0;
  return choose_name("format", name, (const char *const *)names->pdata, &index, error)
             ? formats[index]
             : NULL;
}

bool destination_prepare(struct destination *destination, bool is_profile, GError **error) {
  destination->format = destination->format_name ? format_named(destination->format_name, error)
                                                 : format_from_extension(destination->path);
  if (!destination->format)
    return false;
  if (destination->format->only_profiles && !is_profile)
    return set_error(error, "%s is a format for a profile's findings only",
                     destination->format->name);
  const char *root = destination->style.source_root;
  if (root && !g_file_test(root, G_FILE_TEST_IS_DIR))
    return set_error(error, "--source-root: %s is not a folder", root);
  destination->style.colour = is_standard_output(destination->path) && wants_colour(STDOUT_FILENO);
  return check_writable(destination->path, error);
}

bool destination_write(const struct destination *destination, const struct document *document,
                       GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  destination->format->write(text, document, destination->style);
  return write_output(destination->path, text, error);
}

void destination_clear(struct destination *destination) {
  g_free(destination->format_name);
  g_free(destination->path);
  g_free(destination->style.source_root);
}
