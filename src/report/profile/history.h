/* An audit's steps as a grid: a column for each directive or host access, in program order. */
#pragma once

#include "model/profile.h"

/* What happened to one array in one column, over all its executions. */
struct history_cell {
  unsigned kinds;               /* One bit for each enum step_kind. */
  uint64_t bytes[2], needed[2]; /* By direction. */
};

struct history_column {
  const struct step *first_step;
  unsigned kinds;
  uint64_t first, last, count;
  GHashTable *cells; /* By the address of an array's id. */
  size_t loop_end;   /* If a loop starts here: the index of the column after it. Else 0. */
};

/* Of struct history_column. */
GPtrArray *history_columns(const struct profile *profile);

static inline bool has_step(unsigned kinds, enum step_kind kind) {
  return kinds >> kind & 1;
}
