/* The Clang behind `mapwise cc`. It must be of the version that built mapwise, because the audit's
 * hooks are that version's bitcode. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The path of the Clang that built mapwise, or else of one of its version on the PATH. */
char *clang_find(GError **error);

/* Refuses a command that links device code from another version. LLVM would leave those kernels
 * out without a word, or fail on their bitcode. `arguments` ends with NULL. */
bool clang_check_inputs(char *const *arguments, GError **error);
