/* The arrays of an audited program, and what was done to them in which order.
 *
 * An array is a host object that gets mapped or copied. Heap blocks from one call stack count as
 * one array, and so do the instances of one local variable. */
#pragma once

#include "ledger/arrays.h"
#include "model/counts.h"
#include "model/place.h"

/* The one thing to do about an array. */
enum array_action {
  NO_ACTION,
  MEND_ERROR,
  NOT_JUDGED,
  KEEP_RESIDENT,
  UPDATE_LESS,
  LEAVE_OUT,
  CHANGE_DIRECTION,
  NARROW_RANGE,
  PACK_ELEMENTS,
};

struct array {
  struct as_loaded loaded;
  uint64_t id; /* From 1 on, within its profile. */
  const char *name;
  GPtrArray *names;   /* Of text: all that clauses call it, along the call chain. */
  GPtrArray *clauses; /* Of text: the site_clause_key() of each of those. */
  enum storage_kind storage;
  uint64_t bytes, instances;    /* `bytes` is the size of the largest instance. */
  GPtrArray *allocated, *freed; /* Call stacks, of struct location. */
  uint64_t moved[2], copies[2];
  uint64_t needed[2]; /* Its share of the floor, by direction. */
  const char *unseen; /* Why some of its accesses were not seen, or "". */
  enum array_action action;
};

/* All that was done to one array, in one way, from one call stack. */
struct step {
  struct as_loaded loaded;
  enum step_kind kind;
  uint64_t array;     /* Its id; 0 for STEP_KERNEL. */
  const char *clause; /* The site_clause_key(); "" for a host access. */
  struct place place; /* Of the directive or the access, without its text. */
  GPtrArray *callers; /* Of text, as "file.c:9", the innermost first. */
  /* The times of its first and last occurrence, on a clock that ticks before and after each
   * directive. Steps whose times overlap are in one loop. */
  uint64_t first, last;
  uint64_t count;
  uint64_t bytes, needed; /* What it moved or touched, and a copy's share of the floor. */
};

extern const struct schema array_schema, step_schema;

static inline uint64_t array_moved(const struct array *array) {
  return array->moved[UP] + array->moved[DOWN];
}

static inline uint64_t array_needed(const struct array *array) {
  return array->needed[UP] + array->needed[DOWN];
}

/* A text that is the same for steps of one line and one chain of callers. */
GString *step_place_key(const struct step *step);

/* Adds what the same array did in another process or run. */
void array_add(struct array *sum, struct storage *storage, const struct array *other);
