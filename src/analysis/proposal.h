/* Works out, for each clause of an audit, the narrowest range and direction that are safe. */
#pragma once

#include "ledger/usage.h"

#include <glib.h>
#include <jansson.h>

/* A narrower section: the same for all executions, or each one's own, trimmed at both ends. */
struct cut {
  enum { NO_CUT, FIXED, TRIMMED } kind;
  struct extent reach;
};

struct proposal {
  json_t *site;
  struct usage usage;
  bool judged;   /* Its evidence is whole, and it is large enough to matter. */
  bool editable; /* A clause could be pasted in its place. */
  bool clobbers;
  bool had[2], keeps[2]; /* The directions, by UP and DOWN. */
  struct extent needed;
  struct cut ideal; /* What kernels use. */
  struct cut cut;   /* What is safe, given the clauses that rely on this one. */
  size_t owners;
  struct proposal *follows; /* The owner whose cut forces one here. */
  GPtrArray *partners;      /* Of struct proposal: those that must change with it. */
  const json_t *blocker;    /* A site that keeps the cut from being ideal. */
};

/* A proposal for every clause that has usage, in the clauses' order. `findings` are the errors. */
GPtrArray *proposals_for(json_t *clauses, const json_t *findings);

static inline bool proposal_drops(const struct proposal *proposal, int direction) {
  return proposal->had[direction] && !proposal->keeps[direction];
}

/* Such as "a[10:20]". `reach` is in elements, and is widened to whole rows. */
char *section_text(const json_t *site, struct extent reach);

/* The clause to paste, or NULL if nothing changes or nothing can be written. */
char *proposal_clause(const struct proposal *proposal);

/* The site's clause with another map type. */
char *clause_text(const json_t *site, const char *map_type, const char *item);
