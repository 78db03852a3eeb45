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
    return (struct fortran_item){g_strdup(expression), g_strdup(""), g_strdup(""), g_strdup("")};
  /* Without any colon, the first index is both bounds. */
  const char *close = closing_bracket(open), *range = open + 1;
  unsigned fixed_dimensions = 0;
  for (const char *comma = open; (comma = next_separator(comma + 1, close, ',')) < close;) {
    const char *end = next_separator(comma + 1, close, ',');
    bool has_colon = next_separator(comma + 1, end, ':') < end;
    range = has_colon ? comma + 1 : range;
    fixed_dimensions = has_colon ? 0 : fixed_dimensions + 1;
  }
  const char *end = next_separator(range, close, ','), *colon = next_separator(range, end, ':');
  g_autofree char *fixed = piece_of(MIN(end + 1, close), close);
  return (struct fortran_item){
      piece_of(expression, open), piece_of(range, colon),
      colon < end ? piece_of(colon + 1, next_separator(colon + 1, end, ':')) : piece_of(range, end),
      g_strconcat(*fixed ? ", " : "", fixed, NULL), fixed_dimensions};
}

void fortran_item_clear(struct fortran_item *item) {
  g_free(item->array);
  g_free(item->lower);
  g_free(item->upper);
  g_free(item->fixed);
}
