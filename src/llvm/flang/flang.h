/* `mapwise fc`: builds Fortran for an audit, with the Flang of mapwise's own LLVM version. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Does what Flang would with these arguments. `folder` holds the audit's library and passes.
 * Returns the exit status, or -1 with an error. */
int flang_build(char **arguments, const char *folder, GError **error);
