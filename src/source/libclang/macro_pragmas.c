/* Joins a directive that a macro makes with the statement that it governs. */
#include "source/libclang/reader.h"

/* It does where the macro's line holds nothing else, or nothing but the start of a loop. */
static bool governs(const struct pragma *pragma, const struct syntax *statement) {
  struct position line = pragma->position, at = statement->position;
  if (at.file != line.file || at.start < line.start || pragma->kind == STANDALONE_PRAGMA ||
      pragma->kind == DECLARATION_PRAGMA || pragma->kind == OTHER_PRAGMA)
    return false;
  unsigned next = skip_blanks(line.file->text, line.end);
  if (at.start > next || skip_blanks(line.file->text, at.end) < next ||
      (at.start < next && statement->kind != LOOP_NODE))
    return false;
  g_autofree char *before = text_at((struct position){line.file, line.start, at.start});
  return text_matches("^((?!(else|do|for|if|while)\\b)\\w+ ?(\\(.*\\))?)?$", before);
}

struct syntax *under_macro_pragmas(struct reader *reader, struct syntax *statement) {
  const struct syntax *governed = statement;
  for (unsigned i = reader->macro_pragmas->len; i-- > 0;) {
    const struct pragma *pragma = reader->macro_pragmas->pdata[i];
    if (!governs(pragma, governed))
      continue;
    struct position at = governed->position;
    at.start = skip_blanks(at.file->text, pragma->position.start);
    statement->is_whole_text = false;
    statement = node_add(node_new(PRAGMA_NODE, at, NULL), statement);
    statement->pragma = pragma;
    statement->is_whole_text = true;
    g_hash_table_add(reader->placed_pragmas, (void *)pragma);
  }
  return statement;
}
