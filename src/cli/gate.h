/* What makes a run pass or fail in CI. A gate passes only on a run that was seen whole, which
 * analysis/coverage.h decides. Each check says on standard error why it fails. */
#pragma once

#include "model/document.h"

typedef struct gate {
  char *max_bytes, **fail_on, **suppress, **suppression_files; /* As given. */
  GOptionEntry options[5];
  size_t byte_limit;
  bool failing[FINDING_KINDS];
  GPtrArray *suppressions;
} gate_t;

/* Fills in `options`, for parse_options(). */
void gate_init(struct gate *gate);
void gate_clear(struct gate *gate);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gate_t, gate_clear)

/* Reads the options. `mode` says which kinds of finding can appear. */
bool gate_prepare(struct gate *gate, enum mode mode, GError **error);

/* A saved profile stands for a whole job. A run that has just ended may be one rank of one, whose
 * launcher gathers the statuses of all. */
enum gate_scope { WHOLE_JOB, THIS_RANK };
bool gate_passes_profile(const struct gate *gate, const struct profile *profile,
                         enum gate_scope scope);
bool gate_passes_results(const struct gate *gate, const struct results *results);
/* --max-growth. */
bool gate_passes_growth(double percent, const struct difference *difference);
