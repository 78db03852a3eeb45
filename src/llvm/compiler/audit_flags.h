/* The compiler command for an audit build. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Turns a compiler's arguments into those of an audit build. `folder` holds the audit's library and
 * hooks. The result ends with NULL, and does not include the compiler's name. */
GPtrArray *audit_arguments(char **arguments, bool cplusplus, const char *folder, GError **error);

/* The first step of that alone: response files are read, and the options for a GPU are left out. */
GPtrArray *without_gpu_options(char **arguments, GError **error);

/* Whether the word after an option of Clang's or Flang's is its value. */
bool takes_value(const char *option);
