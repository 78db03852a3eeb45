#include "source/rewrite.h"

struct rewrite rewrite_new(void) {
  return (struct rewrite){g_array_new(false, false, sizeof(struct insertion)),
                          g_array_new(false, false, sizeof(struct clause_change))};
}

/* Two edits between statements on one line would leave a line of blanks between them. */
static void join_line_breaks(GArray *edits) {
  struct edit *all = (struct edit *)edits->data;
  for (unsigned i = 1; i < edits->len; i++) {
    bool touch = all[i].position.file == all[i - 1].position.file &&
                 all[i].position.start <= all[i - 1].position.end;
    if (touch && text_matches("^\\r?\\n", all[i].text) &&
        text_matches("^\\r?\\n[\\s\\S]*\\n[ \\t]*\\z", all[i - 1].text))
      g_strchomp(all[i - 1].text);
  }
}

GArray *rewrite_edits(const struct rewrite *rewrite) {
  GArray *edits = g_array_new(false, false, sizeof(struct edit));
  write_insertions(rewrite->insertions, edits);
  write_getters(rewrite->insertions, edits);
  write_clause_changes(rewrite->clauses, edits);
  sort_edits(edits);
  join_line_breaks(edits);
  return edits;
}
