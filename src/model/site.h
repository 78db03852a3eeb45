/* A site is one clause of one directive, or one call, on one device. */
#pragma once

#include "ledger/ledger.h"
#include "model/counts.h"
#include "model/evidence.h"
#include "model/place.h"

enum map_type {
  UNKNOWN_MAP,
  TO_MAP,
  FROM_MAP,
  TOFROM_MAP,
  ALLOC_MAP,
  RELEASE_MAP,
  DELETE_MAP,
  FIRSTPRIVATE_MAP,
  KERNEL_MAP, /* The site counts a directive's kernels. */
  PEER_MAP,   /* The site is a call that copies from one device to another. */
};

enum directive {
  NO_DIRECTIVE,
  TARGET,
  TARGET_DATA,
  TARGET_ENTER_DATA,
  TARGET_EXIT_DATA,
  TARGET_UPDATE
};

/* Some of a site's operations, and what they took. There are none if `count` is 0. */
struct site_cost {
  struct as_loaded loaded;
  uint64_t count, bytes;
  double seconds;
  struct location partner; /* The copy before, which carried the same data. */
};

struct site_costs {
  struct as_loaded loaded;
  struct site_cost waste[WASTE_KINDS];
  struct site_cost peer_copies, pageable_copies, reallocations, still_mapped;
};

struct site {
  struct as_loaded loaded;
  struct place place;
  const char *function;
  enum language language;
  const char *variable, *expression; /* "a" and "a[0:n]". */
  /* An audit finds the expression in the source, where it may have macros and more dimensions. */
  const char *as_written;
  bool in_macro; /* The source was read, and its line does not spell the clause out. */
  enum map_type map_type;
  uint64_t device;
  enum site_origin origin;
  enum directive directive;
  const char *modifiers; /* As they are written: "always, close". */
  bool implicit;
  uint64_t executions, present;
  mapwise_counts counts;
  double seconds, kernel_seconds;
  struct site_costs costs;

  /* What an audit knows of the type. */
  uint64_t element_size;         /* 0 if it is unknown; "elements" are then bytes. */
  uint64_t row_elements;         /* In one index of the section; 0 if unknown, or for no array. */
  const char *row_shape;         /* A row's dimensions, as "[0:128]", or in Fortran ":, ". */
  int64_t lower_bound;           /* In Fortran, the index of the first row. */
  bool variable_rows;            /* A row's length is known only at run time. */
  bool has_gaps;                 /* A Fortran item that is not contiguous. */
  bool counted_from_lower_bound; /* Element 0 could not be found, or its index varies. */

  struct evidence *evidence; /* NULL in a trace. */
};

extern const struct schema site_schema;

const char *map_type_name(enum map_type type);
/* Whether a map of this type copies in a direction, UP or DOWN. */
bool map_type_copies(enum map_type type, int direction);
/* ALLOC_MAP, TO_MAP, FROM_MAP or TOFROM_MAP. */
enum map_type map_type_copying(bool up, bool down);
/* NULL for a number that is no origin. */
const char *site_origin_name(enum site_origin origin);

/* Names one clause in the source, whatever device or template instance ran it. */
const char *site_clause_key(struct storage *storage, const struct site *site);
/* What to call a site's data in a sentence. */
const char *site_subject(const struct site *site);
/* `row_elements`, limited so that offsets cannot overflow. */
int64_t site_row_elements(const struct site *site);
bool site_always_copies(const struct site *site);

/* Adds what the same clause did in another process, on another device or in another instance. */
void site_add(struct site *sum, struct storage *storage, const struct site *other);
