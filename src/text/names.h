/* Names that a user chooses from a list. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Finds `name` among `names`, which end with NULL. The error suggests the nearest. */
bool choose_name(const char *what, const char *name, const char *const *names, size_t *index,
                 GError **error);
