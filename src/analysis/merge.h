/* Adds up profiles, of processes, ranks or runs, and puts results side by side. */
#pragma once

#include "document/document.h"

/* Both take a list of at least one document, and leave it as it is. */
json_t *profiles_merge(const json_t *profiles);
json_t *results_merge(const json_t *documents);

/* An object that holds, under each clause_key(), the sum of that clause's sites. */
json_t *sites_by_clause(const json_t *sites);
