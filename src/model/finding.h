/* Findings, which can fail a gate, and hints, which cannot. */
#pragma once

#include "model/site.h"

enum severity { WASTE, ERROR };

/* What a kind of finding shows in. A trace sees only the first. */
enum {
  SEEN_IN_COPIES = 1,
  SEEN_IN_KERNELS = 2,      /* In the accesses of all device code. */
  SEEN_IN_ALL_ACCESSES = 4, /* In those, together with all of the host's to the same variable. */
};

enum finding_kind {
#define FINDING_KIND(constant, ...) constant,
#include "model/finding_kinds.def"
#undef FINDING_KIND
  FINDING_KINDS
};

struct finding_kind_row {
  const char *name;
  enum severity severity;
  unsigned seen_in;
  const char *check; /* The Open Catalog's, or "". */
  const char *summary, *cure;
};
extern const struct finding_kind_row finding_kinds[FINDING_KINDS];

enum range_unit { IN_ELEMENTS, IN_BYTES };

struct finding {
  struct as_loaded loaded;
  enum finding_kind kind;
  enum severity severity;
  const char *variable;
  struct place place;        /* The access, for an error that has one; else the directive. */
  const char *clause;        /* The site_clause_key() of the clause responsible. */
  struct location directive; /* For an error: the directive to change. */
  /* Of struct location, the innermost first: how an error was reached, and its array allocated. */
  GPtrArray *stack, *allocated;
  struct element_range mapped, used, affected;
  enum range_unit unit;
  double density; /* The share of `used` that is touched, if it has gaps; else 0. */
  uint64_t wasted_bytes, count, bytes;
  double seconds;
  const char *message, *cure;
  const char *suggestion; /* A clause to paste. */
  GPtrArray *apply_with;  /* The keys of the clauses that must change with it. */
  bool suppressed;
};

struct hint {
  struct as_loaded loaded;
  const char *kind, *variable;
  struct place place;
  const char *message;
};

extern const struct schema finding_schema, hint_schema;

/* A finding at a site's directive. It shares the site's texts. */
struct finding *finding_new(struct storage *storage, enum finding_kind kind,
                            const struct site *site);
const char *severity_name(enum severity severity);
struct element_range range_of(struct extent extent);
/* The cure in words if there is one, else the bare clause. */
const char *finding_cure(const struct finding *finding);
/* Errors are observations. Other findings follow from the sites, and a merge finds them anew. */
bool finding_is_observed(const struct finding *finding);
