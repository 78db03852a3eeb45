#include "source/rewrite.h"

struct rewrite rewrite_new(void) {
  return (struct rewrite){g_array_new(false, false, sizeof(struct insertion)),
                          g_array_new(false, false, sizeof(struct clause_change))};
}

GArray *rewrite_edits(const struct rewrite *rewrite) {
  GArray *edits = g_array_new(false, false, sizeof(struct edit));
  write_insertions(rewrite->insertions, edits);
  write_clause_changes(rewrite->clauses, edits);
  sort_edits(edits);
  return edits;
}
