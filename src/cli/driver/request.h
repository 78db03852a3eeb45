/* The options that run, compare and sweep share, and the way from them to a report. */
#pragma once

#include "cli/common/output.h"
#include "cli/driver/commands.h"

/* As the user wrote them; NULL for the default. */
struct request {
  char *workloads, *variants;
  char *size, *used, *offset, *steps;
  char *repeat, *warmup, *host_memory, *device;
  struct destination destination;
  /* For a sweep: the option above that takes each of `values` in turn. */
  enum axis axis;
  char **swept;
  char **values;
};

/* `extra` is a table of the command's own options, or NULL. */
bool request_parse(struct request *request, const char *summary, const GOptionEntry *extra,
                   int argc, char **argv, GError **error);

/* Returns the exit status. */
int request_run(struct request *request, GError **error);
