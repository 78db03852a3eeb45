/* Adds up profiles, of processes, ranks or runs, and puts results side by side. */
#pragma once

#include "model/document.h"

/* Adds a document to a sum of its kind, which starts as NULL, and returns the sum. It takes over
 * the document, and may change its parts. */
json_t *sum_add(json_t *sum, json_t *document);

/* Turns a sum into a document, and returns it. A profile still needs profile_analyse(). */
json_t *sum_finish(json_t *sum);

/* An object that holds, under each clause_key(), the sum of that clause's sites. Its members'
 * own fields may be changed, but not the objects within them. */
json_t *sites_by_clause(const json_t *sites);
