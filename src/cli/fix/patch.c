#include "cli/fix/outputs.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* As Git writes a name: a tab ends one with blanks, and quotes hold any other odd character. */
static char *label_for(const char *side, const struct source_file *file) {
  g_autofree char *path = relative_path(file->path),
                  *name = g_strconcat("--label=", side, path, NULL);
  if (!text_matches("[\"\\\\[:cntrl:]]", path))
    return g_strconcat(name, strchr(path, ' ') ? "\t" : "", NULL);
  g_autofree char *escaped = g_strescape(path, NULL);
  return g_strdup_printf("--label=\"%s%s\"", side, escaped);
}

GString *unified_diff(GArray *edits, const char *folder, GError **error) {
  g_autoptr(GString) patch = g_string_new(NULL);
  g_autoptr(GPtrArray) files = edited_files(edits);
  g_autofree char *old = g_build_filename(folder, "old", NULL),
                  *new = g_build_filename(folder, "new", NULL);
  FOR_EACH(const struct source_file, file, files) {
    g_autoptr(GString) text = edited_text(file, edits);
    g_autofree char *before = label_for("a/", file), *after = label_for("b/", file), *lines = NULL;
    int status = 0;
    if (!g_file_set_contents(old, file->text, file->size, error) ||
        !g_file_set_contents(new, text->str, (gssize)text->len, error) ||
        !g_spawn_sync(NULL, (char *[]){"diff", "-au", before, after, old, new, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH, NULL, NULL, &lines, NULL, &status, error))
      return NULL;
    if (!*lines) {
      (void)set_error(error, "diff failed on %s", file->path);
      return NULL;
    }
    g_string_append(patch, lines);
  }
  return g_steal_pointer(&patch);
}

static bool is_unchanged(const struct source_file *file) {
  g_autofree char *text = NULL;
  size_t size = 0;
  return g_file_get_contents(file->path, &text, &size, NULL) && size == file->size &&
         !memcmp(text, file->text, size);
}

static bool replace_text(const struct source_file *file, const char *text, size_t size,
                         GError **error) {
  struct stat status;
  return (stat(file->path, &status) == 0 ||
          set_error(error, "cannot read %s: %s", file->path, g_strerror(errno))) &&
         g_file_set_contents_full(file->path, text, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT,
                                  (int)status.st_mode & 0777, error);
}

bool apply_edits(GArray *edits, GError **error) {
  g_autoptr(GPtrArray) files = edited_files(edits);
  FOR_EACH(const struct source_file, file, files) {
    g_autofree char *folder = g_path_get_dirname(file->path);
    if (!is_unchanged(file))
      return set_error(error, "%s has changed since the program was built, so no file was changed",
                       relative_path(file->path));
    if (access(file->path, W_OK) != 0 || access(folder, W_OK) != 0)
      return set_error(error, "cannot write %s, so no file was changed: %s",
                       relative_path(file->path), g_strerror(errno));
  }
  for (unsigned i = 0; i < files->len; i++) {
    g_autoptr(GString) text = edited_text(files->pdata[i], edits);
    if (replace_text(files->pdata[i], text->str, text->len, error))
      continue;
    while (i-- > 0) {
      const struct source_file *done = files->pdata[i];
      replace_text(done, done->text, done->size, NULL);
    }
    return false;
  }
  return true;
}
