/* Turns new directives and changed clauses into edits that keep the look of the user's files. */
#pragma once

#include "source/edit.h"
#include "source/syntax.h"

enum insertion_kind {
  FETCH_BEFORE,
  EXIT_BEFORE,
  ENTER_BEFORE,
  DATA_REGION,
  SEND_AFTER,
  FETCH_AFTER,
  EXIT_AFTER
};

/* One item of a new directive. */
struct insertion {
  enum insertion_kind kind;
  const char *base, *bounds; /* "a" and "[0:n]". */
  /* If this is not NULL, `base` is put into a new pointer variable, before the statement `owner`,
   * or where that is NULL, before the directive's own. */
  const struct type *element;
  const struct syntax *owner;
  bool to, from;
  const struct syntax *statement, *parent;
  const struct function *function;
};

struct clause_change {
  const struct pragma *pragma;
  const struct pragma_item *item; /* NULL for an array that was mapped implicitly. */
  const char *name;
  const char *bounds; /* NULL if they stay. */
  bool to, from;
};

struct rewrite {
  GArray *insertions, *clauses;
};

struct rewrite rewrite_new(void);
/* Edits, sorted by file and offset. */
GArray *rewrite_edits(const struct rewrite *rewrite);

/* The two halves of rewrite_edits(). */
void write_insertions(GArray *insertions, GArray *edits);
void write_clause_changes(GArray *changes, GArray *edits);
