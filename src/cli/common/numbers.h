/* Numbers as users write them in options. `option` names the option in errors. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* 1000, 1e6, 4k, 1.5M or 64Mi, with or without a final B, from `least` to `most`. */
bool parse_count(const char *option, const char *text, size_t least, size_t most, size_t *count,
                 GError **error);

/* 12.5%, as 12.5. */
bool parse_percent(const char *option, const char *text, double *percent, GError **error);

/* A count up to `whole`, or a percentage of it. */
bool parse_share(const char *option, const char *text, size_t whole, size_t *count, GError **error);
