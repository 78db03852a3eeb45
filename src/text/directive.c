#include "text/directive.h"

#include "text/fortran_item.h"
#include "text/section.h"

/* A variable's name without spaces, and without the `this->` that the compiler adds. */
static char *plain_name(const char *variable) {
  GString *name = g_string_new(variable);
  g_string_replace(name, " ", "", 0);
  g_string_replace(name, "\t", "", 0);
  if (g_str_has_prefix(name->str, "this->"))
    g_string_erase(name, 0, (gssize)strlen("this->"));
  return g_string_free(name, false);
}

static bool names(const char *item, const char *wanted, bool in_fortran) {
  g_auto(section_t) section = section_parse(item);
  g_auto(fortran_item_t) parts = fortran_item_parse(item);
  g_autofree char *name = plain_name(in_fortran ? parts.array : section.variable);
  return (in_fortran ? g_ascii_strcasecmp : strcmp)(name, wanted) == 0;
}

static void add_matches(GPtrArray *matches, const char *open, const char *wanted, bool in_fortran) {
  const char *close = closing_bracket(open), *colon = next_separator(open + 1, close, ':');
  for (const char *item = (colon < close ? colon : open) + 1, *end; item < close; item = end + 1) {
    end = next_separator(item, close, ',');
    g_autofree char *text = g_strstrip(g_strndup(item, (size_t)(end - item)));
    if (names(text, wanted, in_fortran))
      g_ptr_array_add(matches, g_steal_pointer(&text));
  }
}

char *directive_item(const char *directive, const char *variable, bool in_fortran) {
  static GRegex *comments, *clauses;
  if (!clauses) {
    comments = g_regex_new("/\\*.*?\\*/|//.*", G_REGEX_RAW, 0, NULL);
    clauses = g_regex_new("(?i)\\b(map|to|from)\\s*\\(", G_REGEX_RAW, 0, NULL);
  }
  g_autofree char *text = g_regex_replace_literal(comments, directive, -1, 0, " ", 0, NULL);
  g_autofree char *wanted = plain_name(variable);
  g_autoptr(GPtrArray) matches = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GMatchInfo) clause = NULL;
  int end = 0;
  for (g_regex_match(clauses, text, 0, &clause); g_match_info_matches(clause);
       g_match_info_next(clause, NULL))
    if (g_match_info_fetch_pos(clause, 0, NULL, &end))
      add_matches(matches, text + end - 1, wanted, in_fortran);
  return matches->len == 1 ? g_strdup(matches->pdata[0]) : NULL;
}
