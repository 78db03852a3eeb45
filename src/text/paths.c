#include "text/paths.h"

#include <glib.h>
#include <stdbool.h>

static bool exists(const char *folder, const char *name) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

char *repository_root(void) {
  g_autofree char *folder = g_get_current_dir();
  for (char *slash = strchr(folder, '\0'); slash && slash > folder; slash = strrchr(folder, '/')) {
    *slash = '\0';
    if (exists(folder, ".git"))
      return g_steal_pointer(&folder);
  }
  return g_get_current_dir();
}

static char *resolved(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_strdup(path);
}

char *path_below(const char *root, const char *folder, const char *file) {
  g_autofree char *given = g_canonicalize_filename(file, *folder == '/' ? folder : NULL);
  g_autofree char *path = resolved(given), *top = resolved(root);
  size_t length = g_str_equal(top, "/") ? 0 : strlen(top);
  if (strncmp(path, top, length) == 0 && path[length] == '/')
    return g_strdup(path + length + 1);
  for (const char *slash = strchr(path, '/'); slash && slash[1]; slash = strchr(slash + 1, '/'))
    if (exists(root, slash + 1))
      return g_strdup(slash + 1);
  return NULL;
}

char *path_from_here(const char *folder, const char *file) {
  g_autofree char *given = g_canonicalize_filename(file, *folder == '/' ? folder : NULL);
  g_autofree char *path = *folder || *file == '/' ? realpath(given, NULL) : NULL;
  g_autofree char *here = realpath(".", NULL);
  if (!path || !here)
    return g_strdup(file);
  g_autoptr(GString) relative = g_string_new(NULL);
  while (!g_str_has_prefix(path, here) || path[strlen(here)] != '/') {
    g_string_append(relative, g_str_equal(here, "/") ? "" : "../");
    *strrchr(here, '/') = '\0';
  }
  g_string_append(relative, path + strlen(here) + 1);
  return g_strdup(relative->len <= strlen(path) ? relative->str : path);
}
