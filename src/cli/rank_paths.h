/* Gives each rank of an MPI job output files of its own. */
#pragma once

/* Fills in %r and %p. Among several ranks, a name without either gets the rank before its
 * extension. NULL stays NULL. */
char *own_path(const char *pattern);
