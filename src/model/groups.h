/* Splits a list into groups of members that belong together. */
#pragma once

#include <glib.h>

/* Returns a text for g_free() that is the same for all members of one group. */
typedef char *group_key(const void *member, const void *context);

/* A list of lists, in the order in which their first members appear. */
GPtrArray *group_by(const GPtrArray *list, group_key *key_of, const void *context);
