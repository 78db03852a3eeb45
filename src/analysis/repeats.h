/* Findings that a trace can make: data that is sent, fetched or allocated over and over. */
#pragma once

#include "analysis/clauses.h"

void add_repeats(struct profile *profile, const struct source_clauses *clauses);
