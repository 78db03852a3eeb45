#pragma once

#include <glib.h>
#include <jansson.h>

/* Writes a header and one record for each object in `rows`. `fields` ends with NULL. "a.b" names
 * field b of object a, and "a.first" and "a.length" the halves of a range; its column is "a_b". */
void csv_write(GString *out, const json_t *rows, const char *const *fields);

/* Adds the objects of `list` to `rows`, each with a field "record" that says what it is. */
void csv_add_rows(json_t *rows, const json_t *list, const char *record);
