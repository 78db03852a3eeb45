/* A profile's findings as SARIF 2.1.0, within the rules of GitHub's code scanning. */
#pragma once

#include "model/profile.h"

#include <jansson.h>

/* Paths are given from `root`. The log has one result for each finding that is not suppressed, in
 * the findings' order. */
json_t *sarif_log(const struct profile *profile, const char *root);
/* An `artifactLocation` for a source file. */
json_t *sarif_artifact(const char *root, const char *folder, const char *file);
