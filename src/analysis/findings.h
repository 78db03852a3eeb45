/* From a profile's sites to its findings, hints and summary. No input or output happens here. */
#pragma once

#include "model/document.h"

enum finding_kind {
  DUPLICATE_TRANSFER,
  ROUND_TRIP,
  REPEATED_ALLOCATION,
  NEVER_UNMAPPED,
  WRONG_DIRECTION,
  OVERSIZED_RANGE, /* From here on, only an audit finds them. */
  UNUSED_VARIABLE,
  OUT_OF_RANGE, /* From here on they are errors. */
  UNMAPPED_ACCESS,
  UNINITIALIZED_READ,
  STALE_DATA,
  CLOBBERED_HOST_DATA,
  FINDING_KINDS
};

struct finding_type {
  const char *name, *check, *meaning; /* `check` is the Open Catalog's, or NULL. */
};
extern const struct finding_type finding_types[FINDING_KINDS];

/* FINDING_KINDS for a name that is none of them. */
enum finding_kind finding_kind_named(const char *name);

/* A finding at a site's directive. */
json_t *finding_new(enum finding_kind kind, const json_t *site);
bool finding_is_error(const json_t *finding);

/* One clause in the source, whatever device or template instance ran it. */
char *clause_key(const json_t *site);

/* The `count`, `bytes` and `seconds` of one of a site's costs, or NULL. */
json_t *site_cost(const json_t *site, const char *name);

/* The elements in one index of a site's section, or 0. Limited so that offsets cannot overflow. */
int64_t site_row_elements(const json_t *site);

/* What to call a site's data in a sentence. */
const char *site_subject(const json_t *site);

/* "line 9" or "file.c:9", as seen from `here`. */
char *place_from(const json_t *here, const json_t *there);

/* Whether it is an audit, and no kernel ran code that the audit could not watch. */
bool profile_saw_all_accesses(const json_t *profile);

/* Errors are observations. All other findings follow from the sites, and a sum leaves them out. */
bool finding_is_observed(const json_t *finding);

/* Adds all that follows from the sites to a finished sum. */
void profile_analyse(json_t *profile);

/* The parts of it. `clauses` holds the sites merged by clause_key(), under that key. */
void add_advice(json_t *profile, json_t *clauses);
void add_repeats(json_t *profile, const json_t *clauses);
void add_hints(json_t *profile, const json_t *clauses);
