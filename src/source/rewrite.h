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

/* A method that a class gets, so that a directive outside it can name a private member. */
struct getter {
  const struct type *owner;
  const struct member *member;
  const char *name;
};

/* One item of a new directive. */
struct insertion {
  enum insertion_kind kind;
  bool to, from;
  bool may_throw;            /* Its bounds call a method of the user's. */
  const char *base, *bounds; /* "a" and "[0:n]". */
  /* If this is not NULL, `base` is put into a new pointer variable, before the statement `owner`,
   * or where that is NULL, before the directive's own. */
  const struct type *element;
  const struct syntax *owner;
  const char *clauses; /* Such as " if(n > 0)", or empty. */
  GSList *getters;     /* Those that its words call. */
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

/* `x` for `x_.data()` or `grid->x`. */
char *name_stem(const char *text);

struct rewrite rewrite_new(void);
/* Edits, sorted by file and offset. */
GArray *rewrite_edits(const struct rewrite *rewrite);

/* The parts of rewrite_edits(). */
void write_getters(GArray *insertions, GArray *edits);
void write_insertions(GArray *insertions, GArray *edits);
void write_clause_changes(GArray *changes, GArray *edits);

struct new_variables {
  GHashTable *names; /* By their statement and value. */
  GHashTable *taken; /* Their names within each function. */
};
/* The lines that go before or after a statement, for all of that statement's insertions. */
GString *directive_lines(const struct new_variables *variables, GPtrArray *all, bool after,
                         const char *indentation);
