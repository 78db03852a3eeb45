/* Audited runs of the program and of its patched copies, and what tells them apart. */
#pragma once

#include "model/profile.h"

#include <stdbool.h>

struct runner {
  const char *mapwise; /* The command, whose `audit` does the work. */
  char **command;
  unsigned program_index;
  const char *folder;    /* For files of our own. */
  char *input;           /* A file that holds what standard input had. */
  bool input_was_silent; /* It was an open pipe with nothing in it. */
};

struct audited_run {
  struct profile *profile;
  GString *output;
};

/* Keeps standard input, so that each run gets the same. */
bool runner_keep_input(struct runner *runner, GError **error);
/* `program` stands in for the user's own, unless it is NULL. */
bool run_audited(const struct runner *runner, const char *program, struct audited_run *run,
                 GError **error);

/* Of struct observation. */
GArray *observations_in(const struct profile *profile);
/* An error of `after` that `before` does not have, or NULL. `previous` continues the search. */
const struct finding *next_new_error(const struct profile *before, const struct profile *after,
                                     const struct finding *previous);
/* The number of the first line of `patched` that differs from `original`, or 0. Numbers are let
 * pass in lines that vary between `original` and `repeated`, and in lines that speak of time. */
unsigned first_changed_line(const GString *original, const GString *repeated,
                            const GString *patched);
