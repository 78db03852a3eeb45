#include "report/profile/phrases.h"

#include <inttypes.h>

char *place_text(const struct place *place) {
  if (place->line)
    return g_strdup_printf("%s:%" PRIu64, place->file, place->line);
  return g_strdup(*place->address ? place->address : "?");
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
                         *site->expression ? site->expression : "(unnamed)",
                         site->origin == FROM_MAPPER ? " (mapper)"
                         : site->implicit            ? " (implicit)"
                                                     : "");
}

char *as_sentence(const char *phrase) {
  char *sentence = g_strconcat(phrase, ".", NULL);
  *sentence = g_ascii_toupper(*sentence);
  return sentence;
}
