#include "text/names.h"

#include "text/error.h"

/* Edits to turn one name into the other, with a swap of neighbours counting as one. */
static size_t distance(const char *a, const char *b) {
  enum { LONGEST = 40 };
  size_t rows = strlen(a), columns = strlen(b), cost[LONGEST + 1][LONGEST + 1];
  if (rows > LONGEST || columns > LONGEST)
    return LONGEST;
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (i > 0 && j > 0)
        cost[i][j] = MIN(cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != b[j - 1]),
                         MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

bool choose_name(const char *what, const char *name, const char *const *names, size_t *index,
                 GError **error) {
  const char *nearest = NULL;
  size_t least = strlen(name) / 3 + 2;
  for (*index = 0; names[*index]; ++*index) {
    if (strcmp(name, names[*index]) == 0)
      return true;
    size_t edits = strlen(name) > 2 && g_str_has_prefix(names[*index], name)
                       ? 1
                       : distance(name, names[*index]);
    if (edits < least) {
      least = edits;
      nearest = names[*index];
    }
  }
  if (nearest)
    return set_error(error, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
  g_autofree char *choices = g_strjoinv(", ", (char **)names);
  return set_error(error, "unknown %s '%s'; choose from %s", what, name, choices);
}
