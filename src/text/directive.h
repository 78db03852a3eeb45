/* Finds a list item in the text of a directive, as the user wrote it. The compiler reports items
 * with macros and template parameters replaced, and without the dimensions after the first. */
#pragma once

#include <stdbool.h>

/* The item of a map, to or from clause that names `variable`, for g_free(). NULL if there is none,
 * as where a macro writes the clause, or if there are several. */
char *directive_item(const char *directive, const char *variable, bool in_fortran);
