/* Runs the user's program as a child, for the commands that have something to say afterwards. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct launch_result {
  GPid child;
  int exit_status; /* 128 + the signal, if one ended the program. */
  bool killed;
};

/* Signals that reach mapwise are passed on to the program, and stay blocked afterwards. */
bool launch_and_wait(char **command, char **environment, struct launch_result *result,
                     GError **error);

/* Sets `error` for a program that could not be started with the errno `failure`. Always false. */
bool explain_launch_failure(const char *program, int failure, GError **error);
