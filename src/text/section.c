#include "text/section.h"

const char *closing_bracket(const char *open) {
  const char *next = open;
  for (size_t depth = 0; *next; next++) {
    depth += *next == '[' || *next == '(';
    if ((*next == ']' || *next == ')') && --depth == 0)
      break;
  }
  return next;
}

const char *next_separator(const char *next, const char *end, char separator) {
  for (; next < end; next++)
    if (*next == '[' || *next == '(')
      next = closing_bracket(next);
    else if (next[0] == ':' && next[1] == ':')
      next++;
    else if (*next == separator)
      return next;
  return end;
}

/* The colon of a section: not one of `::`, nor of `?:`, nor within brackets. */
static const char *section_colon(const char *first, const char *end) {
  size_t questions = 0;
  for (const char *next = first; next < end; next++) {
    if (*next == '[' || *next == '(')
      next = closing_bracket(next);
    else if (*next == '?')
      questions++;
    else if (*next == ':' && next[1] == ':' && next > first)
      next++;
    else if (*next == ':' && questions-- == 0)
      return next;
    if (!*next)
      break;
  }
  return NULL;
}

static char *piece(const char *first, const char *end) {
  return g_strstrip(g_strndup(first, (size_t)(end - first)));
}

struct section section_parse(const char *expression) {
  struct section section = {0};
  const char *subscripts = NULL, *next = expression;
  while (*next && !section.prefix) {
    if (*next != '[' && *next != '(') {
      subscripts = NULL;
      next++;
      continue;
    }
    const char *close = closing_bracket(next);
    const char *colon = *next == '[' && *close ? section_colon(next + 1, close) : NULL;
    subscripts = *next != '[' ? NULL : subscripts ? subscripts : next;
    if (colon)
      section = (struct section){NULL, piece(expression, next), piece(next + 1, colon),
                                 piece(colon + 1, close), g_strdup(close + 1)};
    next = *close ? close + 1 : close;
  }
  section.variable = piece(expression, subscripts ? subscripts : next);
  if (!section.prefix) {
    section.prefix = g_strdup(expression);
    section.suffix = g_strdup("");
  }
  return section;
}

void section_clear(struct section *section) {
  g_free(section->variable);
  g_free(section->prefix);
  g_free(section->lower);
  g_free(section->length);
  g_free(section->suffix);
}

bool section_lower_is_number(const struct section *section, int64_t *number) {
  *number = 0;
  return !section->lower || !*section->lower ||
         g_ascii_string_to_signed(section->lower, 10, 0, G_MAXINT32, number, NULL);
}
