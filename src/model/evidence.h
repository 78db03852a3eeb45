/* What an audit saw of one site's data, in elements. Advice is worked out from this alone. */
#pragma once

#include "ledger/usage.h"
#include "model/schema.h"

/* How another clause depends on a site. */
struct link {
  struct as_loaded loaded;
  const char *clause; /* The other's site_clause_key(). */
  struct extent parts[LINK_PARTS];
  /* A user breaks if less is mapped, unlike a plain pointer. For a copy-back, the bytes were sent
   * after the mapping was made, so they stay mapped if less is sent. */
  bool binding;
  bool same_base; /* Both count their elements alike, and from the same address. */
};

struct evidence {
  struct as_loaded loaded;
  struct usage usage;
  bool downloads_unread; /* Nothing that they brought was read by the host or sent on. */
  GPtrArray *users;      /* Of struct link: clauses that found present what the site had mapped. */
  GPtrArray *copy_backs; /* Of struct link: downloads that return, unchanged, what it had sent. */
};

/* Whether the evidence may lack accesses to the site's data. */
static inline bool evidence_is_partial(const struct evidence *evidence) {
  return evidence && (evidence->usage.escaped || evidence->usage.unseen);
}

extern const struct schema link_schema, evidence_schema;

/* Adds copies of `links` to `sum`, where two links to one clause become one. */
void links_add(GPtrArray *sum, struct storage *storage, const GPtrArray *links);
/* Adds the evidence of another run, device or template instance. */
void evidence_add(struct evidence *sum, struct storage *storage, const struct evidence *other);
