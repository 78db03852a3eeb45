/* Takes a map clause's list item apart, such as `grid.cells[lo:n][0:4]`. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct section {
  char *variable;       /* grid.cells, with no subscript at its end. */
  char *prefix;         /* All before the first [lower:length]; the whole item if there is none. */
  char *lower, *length; /* NULL if there is none, and empty where left out. */
  char *suffix;         /* [0:4] */
} section_t;

struct section section_parse(const char *expression);
void section_clear(struct section *section);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(section_t, section_clear)

/* Whether the lower bound is a number, which an absent one is. */
bool section_lower_is_number(const struct section *section, int64_t *number);

/* The bracket that closes the one at `open`, or the end of the text. */
const char *closing_bracket(const char *open);

/* The first `separator` that is outside all brackets and no half of `::`, or else `end`. */
const char *next_separator(const char *next, const char *end, char separator);
