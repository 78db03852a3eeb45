/* The OpenMP directives of a file. libclang hides the code under a directive, so they are found in
 * the text; their expressions are parsed with the rest of the program (libclang/stand_in.h). */
#pragma once

#include "source/file.h"

enum pragma_kind {
  KERNEL_PRAGMA,      /* `target`, alone or combined. */
  DATA_REGION_PRAGMA, /* `target data`. */
  STANDALONE_PRAGMA,  /* `target enter data`, `target exit data` or `target update`. */
  THREADS_PRAGMA,     /* Its code runs on several threads, or later. */
  WORKSHARING_PRAGMA, /* Any other that governs a statement. */
  DECLARATION_PRAGMA, /* `declare`, `begin`, `end`, `requires` or `threadprivate`. */
  OTHER_PRAGMA,
};

struct pragma_clause {
  const char *name;
  struct position position;
  bool is_map;
  bool to, from;
  bool has_modifiers; /* Such as `always` or `present`. */
  bool has_type;      /* Its list follows a colon. */
};

/* One item in the list of a clause. Of `a[lower:length][0:8]`, `a` is the base and `[0:8]` the
 * rest. A part that is left out is empty. */
struct pragma_item {
  const struct pragma_clause *clause;
  struct position position, base, lower, length, rest;
  bool is_section;
};

struct pragma {
  enum pragma_kind kind;
  struct position position; /* From the # to the end of its last line. */
  unsigned end_of_clauses;
  GPtrArray *clauses, *items;
  const char *expansion; /* The directive's words, if a macro makes it. Then it has no items. */
  bool unreadable;       /* A clause is unknown, and may be a macro. */
};

GPtrArray *find_pragmas(struct source_file *file);
/* `words` follow "#pragma omp ". */
struct pragma *pragma_new(struct position position, const char *words);
/* NULL if none is written there. */
const struct pragma *pragma_on_line(const struct source_file *file, unsigned line);
const struct pragma_clause *pragma_clause(const struct pragma *pragma, const char *name);
/* `pragma` may be NULL. */
bool pragma_governs_loop(const struct pragma *pragma);
bool pragma_offloads(const struct pragma *pragma);
