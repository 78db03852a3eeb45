/* Flang drops most of what it knows about a map clause's list items before it makes LLVM's code:
 * many of their names, and the bounds of their arrays. This keeps both, by editing the text of
 * Flang's intermediate form, HLFIR, which must be in MLIR's generic syntax with inline locations.
 */
#pragma once

#include <glib.h>

/* Names each item, and adds calls that tell the audit its shape. `source` is the Fortran file's
 * absolute path. NULL if Flang cannot map some item. */
GString *describe_list_items(const char *hlfir, const char *source, GError **error);
