/* A site's usage as it stands in a profile. */
#pragma once

#include "ledger/usage.h"

#include <jansson.h>

extern const char *const link_part_names[LINK_PARTS];

/* An empty reach is left out, and a missing one reads as empty. */
void set_extent(json_t *object, const char *key, struct extent reach);
struct extent extent_from_json(const json_t *array);

/* [first, length], as findings give ranges. */
json_t *range_json(struct extent reach);

json_t *usage_to_json(const struct usage *usage);
struct usage usage_from_json(const json_t *object);

/* Adds another run's or another device's usage, and the clauses that relied on it. */
void usage_json_merge(json_t *into, const json_t *other);
