/* Runs a program under the tracer, and gathers what its processes recorded. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct session_request {
  char **command;
  const char *library; /* The tracer or the audit, to preload. */
  bool audit, timeline;
};

struct session {
  char *folder;
  GPtrArray *processes; /* Of struct process. */
  GPid child;
  int exit_status; /* 128 + the signal, if one ended the program. */
  bool killed;
  bool lost_ledger; /* A process could not write its own. */
  uint64_t first_tick;
};

/* Close the session either way. */
bool session_run(struct session *session, const struct session_request *request, GError **error);
void session_close(struct session *session);
