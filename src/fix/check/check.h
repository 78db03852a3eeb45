/* Offers only a plan whose patched copy builds, audits without a new error, ends with the same
 * status, prints the same, and moves fewer bytes. Changes that fail are dropped. */
#pragma once

#include "fix/check/build.h"
#include "fix/check/run.h"
#include "fix/plan/plan.h"

struct check {
  const struct audit_build *build;
  const struct runner *runner;
  struct plan *plan;
  uint64_t most_device_bytes;
  struct audited_run original;
  void (*show_progress)(const char *what);

  /* The outcome. */
  GArray *edits; /* Empty if nothing is to be changed. */
  struct audited_run patched;
  struct audited_run repeated; /* The original again, if the outputs differed. */
  GHashTable *failures;        /* By array: why its changes were dropped. */
};

/* False only if the original itself can no longer be run. */
bool check_plan(struct check *check, GError **error);
