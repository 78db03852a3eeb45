#include "cli/common/output.h"

#include "cli/common/cli.h"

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

bool check_writable(const char *path, GError **error) {
  if (!*path)
    return set_error(error, "the output file's name is empty");
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return set_error(error, "cannot write %s: it is a folder", path);
  g_autofree char *folder = g_path_get_dirname(path);
  return access(path, W_OK) == 0 || (errno == ENOENT && access(folder, W_OK | X_OK) == 0) ||
         cannot_write(path, error);
}

bool check_not_input(const char *path, char **inputs, GError **error) {
  struct stat output, input;
  for (bool exists = path && stat(path, &output) == 0 && S_ISREG(output.st_mode); exists && *inputs;
       inputs++)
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
  if (!path || strcmp(path, "/dev/stdout") == 0)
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

const char *format_from_extension(const char *path) {
  const char *dot = path ? strrchr(path, '.') : NULL;
  if (dot && strcmp(dot, ".md") == 0)
    return "markdown";
  return dot && g_strv_contains(format_names, dot + 1) ? dot + 1 : "table";
}

bool destination_prepare(struct destination *destination, bool allow_sarif, GError **error) {
  if (g_strcmp0(destination->path, "-") == 0)
    destination->path = NULL;
  const char *name =
      destination->format ? destination->format : format_from_extension(destination->path);
  size_t format = 0;
  if (!choose_name("format", name, format_names, &format, error))
    return false;
  if (format == FORMAT_SARIF && !allow_sarif)
    return set_error(error, "sarif is a format for a profile's findings only");
  destination->style.format = (enum format)format;
  destination->style.colour = !destination->path && wants_colour(STDOUT_FILENO);
  return !destination->path || check_writable(destination->path, error);
}

bool destination_write(const struct destination *destination, const json_t *document,
                       GError **error) {
  g_autoptr(GString) text = report_render(document, destination->style);
  return write_output(destination->path, text, error);
}
