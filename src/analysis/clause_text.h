/* Writes array sections and clauses in the user's own terms. The texts live in `storage`. */
#pragma once

#include "model/site.h"

/* Such as "a[10:20]". `extent` is in elements, and is widened to whole rows. */
const char *section_text(struct storage *storage, const struct site *site, struct extent extent);
/* The site's own section without the extent's head and tail, as "a[first + 5:n - 20]". NULL if the
 * site names no length. */
const char *trimmed_text(struct storage *storage, const struct site *site, struct extent extent);
/* The rows that hold an extent, where only the program can work out how long a row is. */
const char *variable_rows_text(struct storage *storage, const struct site *site,
                               struct extent extent);

/* The site's clause with another map type and list item. */
const char *clause_text(struct storage *storage, const struct site *site, enum map_type type,
                        const char *item);

/* A text that spells directives as C does, with them spelled as that language does. */
const char *in_language(struct storage *storage, enum language language, const char *text);
