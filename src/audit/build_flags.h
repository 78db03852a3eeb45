/* The compiler command for an audit build. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* In the debug information of every unit, to tell it from code that was built without the hooks. */
#define AUDIT_BUILD_MARK "mapwise-audit-build"
#define AUDIT_LIBRARY "libmapwise-audit.so"

/* Turns a compiler's arguments into those of an audit build. `folder` holds the audit's library and
 * hooks. The result ends with NULL, and does not include the compiler's name. */
GPtrArray *audit_arguments(char **arguments, bool cplusplus, const char *folder, GError **error);
