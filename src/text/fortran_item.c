#include "text/fortran_item.h"

#include "text/section.h"

static char *piece_of(const char *first, const char *end) {
  return g_strstrip(g_strndup(first, (size_t)(end - first)));
}

struct fortran_item fortran_item_parse(const char *expression) {
  const char *open = strchr(expression, '(');
  while (open && *closing_bracket(open) && closing_bracket(open)[1])
    open = strchr(closing_bracket(open), '(');
  if (!open)
    return (struct fortran_item){g_strdup(expression), g_strdup(""), g_strdup("")};
  const char *close = closing_bracket(open), *first = open + 1;
  for (const char *comma; (comma = next_separator(first, close, ',')) < close;)
    first = comma + 1;
  const char *colon = next_separator(first, close, ':');
  /* A single index is both bounds. */
  return (struct fortran_item){piece_of(expression, open), piece_of(first, colon),
                               colon < close
                                   ? piece_of(colon + 1, next_separator(colon + 1, close, ':'))
                                   : piece_of(first, close)};
}

void fortran_item_clear(struct fortran_item *item) {
  g_free(item->array);
  g_free(item->lower);
  g_free(item->upper);
}
