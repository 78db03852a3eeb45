/* Things worth knowing that are no findings: they fail no gate. */
#pragma once

#include "analysis/clauses.h"

void add_hints(struct profile *profile, const struct source_clauses *clauses);
