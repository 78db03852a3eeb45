#pragma once

#include <jansson.h>

/* What changed from one profile to another, as a "mapwise-diff" document. */
json_t *profiles_difference(const json_t *before, const json_t *after);
