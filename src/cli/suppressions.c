#include "cli/suppressions.h"

#include "cli/common/cli.h"
#include "text/file.h"
#include "text/units.h"

#include <fnmatch.h>
#include <inttypes.h>

enum { KIND, VARIABLE, FILE_NAME, LINE, PARTS };

static bool add_pattern(GPtrArray *suppressions, const char *pattern, GError **error) {
  char **parts = g_strsplit(pattern, ":", PARTS);
  g_ptr_array_add(suppressions, (void *)parts);
  for (char **part = parts; *part; part++)
    g_strstrip(*part);
  const char *kind = parts[KIND] ? parts[KIND] : "", *names[FINDING_KINDS + 1] = {0};
  for (size_t i = 0; i < FINDING_KINDS; i++)
    names[i] = finding_kinds[i].name;
  size_t index = 0;
  return strpbrk(kind, "*?") || choose_name("kind of finding", kind, names, &index, error);
}

static bool add_file(GPtrArray *suppressions, const char *path, GError **error) {
  g_autoptr(GString) text = text_file_read(path, error);
  if (!text) {
    g_prefix_error(error, "cannot read %s: ", path);
    return false;
  }
  g_string_replace(text, "\r\n", "\n", 0);
  g_auto(GStrv) lines = g_strsplit_set(text->str, "\r\n", -1);
  for (size_t i = 0; lines[i]; i++) {
    lines[i][strcspn(lines[i], "#")] = '\0';
    if (*g_strstrip(lines[i]) && !add_pattern(suppressions, lines[i], error)) {
      g_prefix_error(error, "%s:%zu: ", path, i + 1);
      return false;
    }
  }
  return true;
}

GPtrArray *suppressions_read(char **patterns, char **files, GError **error) {
  g_autoptr(GPtrArray) suppressions = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
  for (; patterns && *patterns; patterns++)
    if (!add_pattern(suppressions, *patterns, error))
      return NULL;
  for (; files && *files; files++)
    if (!add_file(suppressions, *files, error))
      return NULL;
  return g_steal_pointer(&suppressions);
}

static bool text_matches(const char *pattern, const char *text) {
  return !*pattern || strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0;
}

/* A file matches by any tail of its path. */
static bool file_matches(const char *pattern, const char *path) {
  while (!text_matches(pattern, path) && strchr(path, '/'))
    path = strchr(path, '/') + 1;
  return text_matches(pattern, path);
}

static bool pattern_matches(char *const *parts, const char *const texts[PARTS]) {
  for (size_t i = 0; i < PARTS && parts[i]; i++)
    if (!(i == FILE_NAME ? file_matches : text_matches)(parts[i], texts[i]))
      return false;
  return true;
}

bool suppressions_match(const GPtrArray *suppressions, enum finding_kind kind, const char *variable,
                        const struct place *place) {
  struct label line = label_of("%" PRIu64, place->line);
  const char *texts[] = {finding_kinds[kind].name, variable, place->file, line.text};
  for (size_t i = 0; i < suppressions->len; i++)
    if (pattern_matches((char **)suppressions->pdata[i], texts))
      return true;
  return false;
}

void suppressions_apply(const GPtrArray *suppressions, struct profile *profile) {
  FOR_EACH(struct finding, finding, profile->findings)
    finding->suppressed |=
        suppressions_match(suppressions, finding->kind, finding->variable, &finding->place);
}
