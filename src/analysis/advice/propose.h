/* Works out the proposals for all clauses of an audit, so that they are safe together. */
#pragma once

#include "analysis/advice/proposal.h"

/* Of struct proposal: one for every clause that has evidence, in the clauses' order. */
GPtrArray *propose(const struct profile *profile, const struct source_clauses *clauses);
