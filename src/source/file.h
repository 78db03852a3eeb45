/* One of the user's source files, as text. Places in it are offsets in bytes.
 *
 * `mapwise fix` reads a program once and then exits, so what is read is never freed. */
#pragma once

#include "text/error.h"

struct source_file {
  const char *path; /* With all links resolved. */
  GPtrArray *names; /* The whole paths by which the compiler has reached it. */
  char *text;
  unsigned size;
  GArray *lines;      /* Of struct source_line. */
  GPtrArray *pragmas; /* Of struct pragma, in order. */
};

struct source_line {
  unsigned start;
  unsigned branch; /* Tells one branch of #if from another; 0 is outside them all. */
};

struct position {
  struct source_file *file; /* NULL for code that is in none of the user's files. */
  unsigned start, end;
};

struct source_file *source_file_read(const char *path, GError **error);

/* Lines count from 1. */
unsigned line_at(const struct source_file *file, unsigned offset);
/* The end of the file for a line past the last. */
unsigned start_of_line(const struct source_file *file, unsigned line);
unsigned branch_of_line(const struct source_file *file, unsigned line);
const char *line_end_of(const struct source_file *file);
/* The blanks at the start of the line that holds an offset. */
char *indentation_at(const struct source_file *file, unsigned offset);

/* The first offset from `offset` on that is in no blank, comment or line continuation. */
unsigned skip_blanks(const char *text, unsigned offset);
/* The offset after the bracket that closes the one at `offset`. */
unsigned skip_brackets(const char *text, unsigned offset);
/* The first of `marks` that is outside brackets, or else `end`. */
unsigned find_outside_brackets(const char *text, unsigned offset, unsigned end, const char *marks);
unsigned skip_word(const char *text, unsigned offset);

/* The text on one line, without comments. */
char *text_at(struct position position);
/* The identifiers in such a text. */
char **words_in(const char *text);
bool text_matches(const char *pattern, const char *text);

/* The path as seen from the current folder. */
char *relative_path(const char *path);
/* "app.c:27". */
char *position_name(struct position position);
/* The same for two positions that start at the same place. */
const char *position_key(struct position position);
