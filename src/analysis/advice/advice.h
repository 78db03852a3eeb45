/* An audit's findings of waste, each with the clause to write instead. */
#pragma once

#include "analysis/clauses.h"

void add_advice(struct profile *profile, const struct source_clauses *clauses);
