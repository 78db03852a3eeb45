/* Chooses the one thing to do about each array, from the findings on its clauses. */
#pragma once

#include "analysis/clauses.h"

void choose_actions(struct profile *profile, const struct source_clauses *clauses);
