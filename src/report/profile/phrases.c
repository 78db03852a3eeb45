#include "report/profile/phrases.h"

#include "text/paths.h"

#include <inttypes.h>

enum { NAMES_WIDTH = 30 };

char *place_text(const struct place *place) {
  if (!place->line)
    return g_strdup(*place->address ? place->address : "?");
  g_autofree char *path = path_from_here(place->folder, place->file);
  return g_strdup_printf("%s:%" PRIu64, path, place->line);
}

char *command_text(const GPtrArray *command) {
  GString *text = g_string_new(NULL);
  FOR_EACH(const char, word, command) {
    bool safe = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./:,%@")];
    g_autofree char *quoted = safe ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
  }
  return g_string_free(text, false);
}

char *site_text(const struct site *site) {
  if (site->origin == FROM_RUNTIME)
    return g_strdup_printf("runtime: %s", site->expression);
  if (site->origin == FROM_API || site->origin == FROM_LIBRARY)
    return g_strdup(site->expression);
  return g_strdup_printf("%s%s: %s%s", site->directive == TARGET_UPDATE ? "update " : "",
                         map_type_name(site->map_type),
                         *site->expression ? site_subject(site) : "(unnamed)",
                         site->origin == FROM_MAPPER ? " (mapper)"
                         : site->implicit            ? " (implicit)"
                                                     : "");
}

char *as_sentence(const char *phrase) {
  char *sentence = g_strconcat(phrase, ".", NULL);
  *sentence = g_ascii_toupper(*sentence);
  return sentence;
}

const char *array_name(const struct array *array) {
  return *array->name ? array->name : "(unnamed)";
}

char *names_text(const GPtrArray *names) {
  GString *text = g_string_new(NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  size_t left_out = 0;
  FOR_EACH(char, name, names) {
    if (!g_hash_table_add(seen, name))
      continue;
    if (left_out || (text->len > 0 && text->len + strlen(name) > NAMES_WIDTH))
      left_out++;
    else
      g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", name);
  }
  if (left_out)
    g_string_append_printf(text, " and %zu more", left_out);
  return g_string_free(text, false);
}

char *shortened(const char *text, long most) {
  if (g_utf8_strlen(text, -1) <= most)
    return g_strdup(text);
  g_autofree char *start = g_utf8_substring(text, 0, most - 1);
  return g_strconcat(start, "…", NULL);
}
