#include "text/fortran_directive.h"

#include <stdbool.h>

enum { SENTINEL_LENGTH = sizeof "!$omp" - 1 };

static const char *after_spaces(const char *text) {
  return text + strspn(text, " \t\r");
}

static bool has_sentinel(const char *line) {
  return *line && strchr("!cC*", *line) && g_ascii_strncasecmp(line + 1, "$omp", 4) == 0;
}

/* Returns whether the line ends with free form's continuation mark. */
static bool append_code(GString *text, const char *line) {
  g_autofree char *code = g_strchomp(g_strndup(line, strcspn(line, "!")));
  bool continues = g_str_has_suffix(code, "&");
  g_string_append_len(text, code, (gssize)strlen(code) - continues);
  return continues;
}

char *fortran_directive(char *const *lines, size_t count, size_t *used) {
  *used = 1;
  const char *line = count ? after_spaces(lines[0]) : "";
  if (!has_sentinel(line))
    return NULL;
  GString *text = g_string_new_len(line, SENTINEL_LENGTH);
  bool continues = append_code(text, line + SENTINEL_LENGTH);
  for (size_t i = 1; i < count; i++) {
    line = after_spaces(lines[i]);
    /* Blank lines, comments and the preprocessor's lines may come between. */
    if (!has_sentinel(line) && continues && strchr("!#", *line))
      continue;
    const char *rest = has_sentinel(line) ? line + SENTINEL_LENGTH : NULL;
    /* In fixed form, the mark is any other character in the sixth column. */
    if (!rest || (!continues && strchr(" \t\r0", *rest)))
      break;
    const char *mark = continues ? after_spaces(rest) : rest;
    continues = append_code(text, !continues || *mark == '&' ? mark + 1 : rest);
    *used = i + 1;
  }
  return g_string_free(text, false);
}

static bool matches(const char *pattern, const char *line) {
  g_autofree char *small = g_ascii_strdown(line, -1);
  return g_regex_match_simple(pattern, small, G_REGEX_RAW, 0);
}

/* The nearest line above that is neither blank nor a comment, or else the same. */
static size_t code_above(char *const *lines, size_t index) {
  for (size_t above = index; above-- > 0;)
    if (has_sentinel(after_spaces(lines[above])) ||
        !matches("^([c*](\\s|$)|\\s*(!|#|$))", lines[above]))
      return above;
  return index;
}

static size_t first_line(char *const *lines, size_t index) {
  for (size_t above; (above = code_above(lines, index)) < index; index = above)
    if (!matches("&\\s*(![^'\"]*)?$", lines[above]) &&
        !matches("^( {5}[^\\sa-z0!]|[!c*]\\$omp[^\\s0])", lines[index]))
      break;
  return index;
}

size_t fortran_place_for_directive(char *const *lines, size_t index) {
  index = first_line(lines, index);
  for (size_t own = index, above; (above = first_line(lines, code_above(lines, own))) < own;
       own = above) {
    g_autofree char *directive = fortran_directive(lines + above, own - above, &(size_t){0});
    if (directive &&
        matches("^.\\$omp\\s*(?!end)[\\w\\s]*\\b(do|loop|simd|distribute|atomic)\\b", directive))
      return above;
    if (!matches("^[\\s\\d]*(\\w+\\s*:\\s*)?do\\b[^=]*=", lines[above]))
      break;
  }
  return index;
}
