/* Reads a Fortran directive from the lines of a file, in free or in fixed form. */
#pragma once

#include <glib.h>

/* The directive that begins in the first of these lines, as one line without comments and
 * continuation marks; NULL if none begins there. `used` is set to its number of lines, or to 1. */
char *fortran_directive(char *const *lines, size_t count, size_t *used);

/* The nearest index, at or above a statement's, before which a standalone directive may stand: it
 * is above the statement's first line, and above a directive that shares the loops around it. */
size_t fortran_place_for_directive(char *const *lines, size_t index);
