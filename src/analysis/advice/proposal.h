/* A proposal is the narrowest range and direction that are safe for one clause of an audit. */
#pragma once

#include "analysis/clauses.h"

/* A narrower section: the same for all executions, or each one's own, trimmed at both ends. */
struct cut {
  enum { NO_CUT, FIXED_CUT, TRIMMED_CUT } kind;
  struct extent extent;
  int64_t slack; /* Elements at its start that are there only to keep it aligned. */
};

struct proposal {
  struct source_clause *clause;
  const struct site *site;
  const struct usage *usage;

  bool judged;   /* Its evidence is whole, and it is large enough to matter. */
  bool editable; /* A clause could be pasted in its place. */
  bool shared;   /* Instances of a template, or uses of a macro, give its line other ranges. */
  bool clobbers; /* Its download overwrites host data with memory that nothing wrote. */

  bool keeps[2];        /* Whether it still copies, by direction. */
  struct extent needed; /* The elements that must stay. */
  struct cut ideal;     /* What kernels use. */
  struct cut cut;       /* What is safe, given the clauses that rely on this one. */

  size_t owners;              /* Clauses whose mappings this one finds present. */
  struct proposal *follows;   /* The owner whose cut forces one here. */
  GPtrArray *partners;        /* Of struct proposal: those that must change with it. */
  const struct site *blocker; /* A site that keeps the cut from being ideal. */
};

/* A proposal that changes nothing yet. The clause must have evidence. */
struct proposal *proposal_new(struct storage *storage, struct source_clause *clause);

/* The cut that keeps `extent`, if there is one that is worth making. */
struct cut proposal_cut_to(const struct proposal *proposal, struct extent extent);

/* The clause to paste, or NULL if nothing changes or nothing can be written. */
const char *proposal_text(struct storage *storage, const struct proposal *proposal);

static inline bool proposal_drops(const struct proposal *proposal, int direction) {
  return map_type_copies(proposal->site->map_type, direction) && !proposal->keeps[direction];
}

static inline bool proposal_changes_direction(const struct proposal *proposal) {
  enum map_type type = proposal->site->map_type;
  return proposal->keeps[UP] != map_type_copies(type, UP) ||
         proposal->keeps[DOWN] != map_type_copies(type, DOWN);
}

/* The share of the range that kernels used which they really touched. */
double usage_density(const struct usage *usage);

/* Why numbers from this run cannot be written into the clause, or NULL if they can. */
const char *proposal_obstacle_to_cut(const struct proposal *proposal);

static inline bool proposal_can_take_section(const struct proposal *proposal) {
  return proposal->editable && proposal->site->row_elements && !proposal_obstacle_to_cut(proposal);
}

/* Whether every execution named the same elements. */
static inline bool maps_constant_range(const struct usage *usage) {
  return usage->common_first == usage->mapped.first && usage->common_end == usage->mapped.end;
}

static inline struct extent extent_clipped(struct extent extent, struct extent limit) {
  extent.first = greater(extent.first, limit.first);
  extent.end = lesser(extent.end, limit.end);
  return extent;
}
