/* The contents of memory at one moment. A store never changes, and shares most of itself with the
 * one that it was made from, so each statement can keep its own. */
#pragma once

#include "fix/flow/value.h"

/* Offsets of cells that are no part of the object's bytes. */
enum { ANY_OFFSET = -1, ALIVE_OFFSET = -2, SIZE_OFFSET = -3 };

/* A place for an integer or a pointer. The one at ANY_OFFSET has pointers at unknown offsets. */
struct memory_cell {
  unsigned id;
  int64_t offset;
  bool is_pointer;
  const struct value *initial;
};

struct store; /* NULL is the store in which each cell has its initial value. */

/* Makes the cell if it is new. */
const struct memory_cell *cell_of(struct object *object, int64_t offset, bool is_pointer);
unsigned cell_count(void);
const struct value *store_get(const struct store *store, const struct memory_cell *cell);
const struct store *store_set(const struct store *store, const struct memory_cell *cell,
                              const struct value *value);
const struct store *store_join(const struct store *a, const struct store *b);
/* Adds the cells that may differ. */
void store_differences(const struct store *a, const struct store *b, GPtrArray *cells);

/* The integer or the pointer at an address. */
const struct value *store_load(const struct store *store, const struct value *address,
                               bool is_pointer);
/* Whether an allocation is sure to have been made and not freed. */
bool is_alive(const struct store *store, struct object *object);
/* Whether a cell may lie at an address. */
bool cell_is_near(const struct memory_cell *cell, const struct value *address);
