/* The part of a merge that recognises the same array in different processes and runs. */
#pragma once

#include "model/profile.h"

/* `known` finds the sum's arrays by key. It starts as array_index_new(). */
GHashTable *array_index_new(void);
/* Orders of events cannot be added up, so the sum keeps the steps of the first that has any. */
void merge_arrays(struct profile *sum, GHashTable *known, const struct profile *profile);
