/* What `mapwise fix` hands over once a plan has passed its check. */
#pragma once

#include "fix/check/check.h"

/* What was done to each array, what was not and why, and the bytes. */
GString *describe_outcome(const struct check *check);

/* A unified diff for `patch -p1` in the current folder. `folder` is for files of our own. */
GString *unified_diff(GArray *edits, const char *folder, GError **error);
/* Changes all files or none. */
bool apply_edits(GArray *edits, GError **error);

/* The audit's findings, with the edits as a fix. */
GString *sarif_with_fixes(const struct check *check);
