/* How the views of profiles name places, commands, clauses and cures. */
#include "report/profile.h"

char *place_text(const json_t *item) {
  if (get_count(item, "line"))
    return g_strdup_printf("%s:%" PRIu64, get_text(item, "file"), get_count(item, "line"));
  return g_strdup(*get_text(item, "address") ? get_text(item, "address") : "?");
}

char *command_text(const json_t *profile) {
  GString *text = g_string_new(NULL);
  const json_t *word;
  size_t i;
  json_array_foreach(json_object_get(profile, "command"), i, word) {
    const char *plain = json_string_value(word);
    bool safe =
        *plain && !plain[strspn(plain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=./:,%@")];
    g_autofree char *quoted = safe ? g_strdup(plain) : g_shell_quote(plain);
    g_string_append_printf(text, "%s%s", i ? " " : "", quoted);
  }
  return g_string_free(text, false);
}

char *site_text(const json_t *site) {
  const char *expression = get_text(site, "expression"), *type = get_text(site, "map_type");
  if (text_is(site, "origin", "runtime"))
    return g_strdup_printf("runtime: %s", expression);
  if (text_is(site, "origin", "api") || text_is(site, "origin", "library"))
    return g_strdup(expression);
  return g_strdup_printf("%s%s: %s%s", text_is(site, "directive", "target update") ? "update " : "",
                         type, *expression ? expression : "(unnamed)",
                         text_is(site, "origin", "mapper") ? " (mapper)"
                         : get_flag(site, "implicit")      ? " (implicit)"
                                                           : "");
}

const char *cure_field(const json_t *finding) {
  return json_object_get(finding, "cure") ? "cure" : "suggestion";
}
