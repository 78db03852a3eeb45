/* A clause that makes a mapping is its owner. Clauses that later find it present are its users, and
 * the program breaks if the owner maps less than they name. `proposals` are by clause key. */
#pragma once

#include "analysis/advice/proposal.h"

/* Must have run for every proposal before any is reconciled. */
void count_as_owner(const struct proposal *owner, GHashTable *proposals);
/* Narrows an owner's users along with it, and widens its cut again for those that cannot be. */
void reconcile_with_users(struct proposal *owner, GHashTable *proposals);
/* Keeps a user's cut within its owner's. */
void follow_owner(struct proposal *user, struct proposal *owner);
