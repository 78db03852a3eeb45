/* Changes to the text of files. */
#pragma once

#include "source/file.h"

#include <stdint.h>

/* Replaces some text, which may be empty. */
struct edit {
  struct position position;
  char *text;
  int64_t order; /* Among those at one offset. */
};

void add_edit(GArray *edits, struct position position, char *text, int64_t order);
void sort_edits(GArray *edits);
/* These take sorted edits. */
GPtrArray *edited_files(GArray *edits);
GString *edited_text(const struct source_file *file, GArray *edits);

const char *map_word(bool to, bool from);
/* Adds a blank and a piece to a directive's text, which began at `column`. The piece goes on a new
 * line, indented beyond `indentation`, if it would not fit. */
void append_wrapped(GString *text, const struct source_file *file, const char *indentation,
                    unsigned column, const char *piece);

unsigned before_blanks(const struct source_file *file, unsigned offset);
bool starts_line(const struct source_file *file, unsigned offset);
/* The blanks by which a file indents one level. */
const char *indentation_step(const struct source_file *file);
