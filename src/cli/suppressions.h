/* Patterns for findings that the user accepts: KIND[:VARIABLE[:FILE[:LINE]]]. */
#pragma once

#include "model/profile.h"

/* A list of patterns, from options and from files. Either array may be NULL. */
GPtrArray *suppressions_read(char **patterns, char **files, GError **error);

bool suppressions_match(const GPtrArray *suppressions, enum finding_kind kind, const char *variable,
                        const struct place *place);
/* Marks the findings that match. */
void suppressions_apply(const GPtrArray *suppressions, struct profile *profile);
