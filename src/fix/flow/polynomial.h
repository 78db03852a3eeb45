/* Integers as the program computes them: polynomials in symbols, each of which stands for a value
 * that depends on the input. What holds for polynomials holds for every input. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_FACTORS = 4, MOST_TERMS = 12 };

struct symbol {
  unsigned id;
  unsigned age; /* The id of the newest unknown value that it depends on. */

  bool is_known; /* A constant, which stays a symbol so that a patch can use its name. */
  int64_t number;
  const char *name;
  const char *operation; /* Such as "/" or ">", if it is computed from `left` and `right`. */
  const struct polynomial *left, *right;
};

struct term {
  int64_t coefficient;
  const struct symbol *factors[MOST_FACTORS]; /* Newest first, then NULL. */
};

typedef const struct polynomial {
  unsigned count;
  struct term terms[];
} *poly;

poly poly_number(int64_t number);
poly poly_unknown(void);

/* `name` is NULL for a variable's own constant, and empty for one that has no name. */
poly poly_constant(int64_t number, const char *name);
/* All symbols so far are younger than this. */
unsigned poly_clock(void);

poly poly_add(poly a, poly b);
poly poly_subtract(poly a, poly b);
poly poly_multiply(poly a, poly b);
/* A quotient, a remainder or a comparison, by its operator in C. */
poly poly_operation(poly a, const char *operation, poly b);
/* `a / divisor` if each term divides, else NULL. */
poly poly_exact_quotient(poly a, poly divisor);
poly poly_of_term(const struct term *term);

/* With numbers in place of the named constants. */
poly poly_folded(poly a);
bool poly_identical(poly a, poly b);
/* The rest see through the names of constants. */
bool poly_equal(poly a, poly b);
/* Like poly_equal(), but either may be NULL. */
bool poly_same(poly a, poly b);
bool poly_is_number(poly a, int64_t *number);
bool poly_is(poly a, int64_t number);

/* NULL unless it is one symbol alone. */
const struct symbol *poly_symbol(poly a);
unsigned poly_age(poly a);
/* Whether `a` may be `number`, to judge by the common divisor of its coefficients. */
bool poly_may_be(poly a, int64_t number);
/* Whether computing it may divide by 0. */
bool poly_may_trap(poly a);
/* Writes `a` as slope * symbol + rest, if it is linear in that symbol. */
bool poly_split(poly a, const struct symbol *symbol, poly *slope, poly *rest);
/* Whether a <= b is certain, given that `size`, which may be NULL, is not negative. */
bool poly_at_most(poly a, poly b, poly size);
