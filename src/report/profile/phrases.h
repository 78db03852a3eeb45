/* How the views of profiles name places, commands and clauses. */
#pragma once

#include "model/array.h"
#include "model/site.h"

/* "file.c:9" from the current folder, or the code address where there is no line. */
char *place_text(const struct place *place);
/* A command's words as one line that a shell would take. */
char *command_text(const GPtrArray *command);
/* "to: a[0:n]", with a word on where it comes from if the user did not write it. */
char *site_text(const struct site *site);
/* A phrase with a capital letter and a full stop. */
char *as_sentence(const char *phrase);

const char *array_name(const struct array *array);
/* "a, b, c and 12 more", with each name once. */
char *names_text(const GPtrArray *names);
/* The text, with "…" in place of its end if it has more than `most` characters. */
char *shortened(const char *text, long most);
