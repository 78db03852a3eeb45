/* How the views of profiles name places, commands and clauses. */
#pragma once

#include "model/site.h"

/* "file.c:9", or the code address where there is no line. */
char *place_text(const struct place *place);
/* A command's words as one line that a shell would take. */
char *command_text(const GPtrArray *command);
/* "to: a[0:n]", with a word on where it comes from if the user did not write it. */
char *site_text(const struct site *site);
/* A phrase with a capital letter and a full stop. */
char *as_sentence(const char *phrase);
