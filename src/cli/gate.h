/* --max-bytes, --fail-on and suppressions: what makes a profile pass or fail in CI. */
#pragma once

#include "analysis/findings.h"

struct gate {
  char *max_bytes, **fail_on, **suppress, **suppression_files; /* As given. */
  GOptionEntry options[5];
  size_t byte_limit;
  bool failing[FINDING_KINDS];
  GPtrArray *suppressions;
};

/* Fills in `options`, for parse_options(). */
void gate_init(struct gate *gate);

/* Reads the options. `audit` says whether all kinds of finding can appear. */
bool gate_prepare(struct gate *gate, bool audit, GError **error);

/* Marks the findings that the user accepts as "suppressed". */
void gate_suppress(const struct gate *gate, json_t *profile);

/* Says on standard error why a profile fails. */
bool gate_passes(const struct gate *gate, const json_t *profile);
bool gate_bytes_pass(const struct gate *gate, uint64_t bytes, const char *mover);

/* Findings of a kind that are not suppressed. */
size_t count_findings(const json_t *profile, enum finding_kind kind);
