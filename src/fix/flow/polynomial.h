/* Integers as the program computes them: polynomials in symbols, each of which stands for a value
 * that depends on the input. What holds for polynomials holds for every input. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_FACTORS = 4, MOST_TERMS = 12 };

struct symbol {
  unsigned id;
  unsigned age;   /* The id of the newest unknown value that it depends on. */
  bool is_joined; /* It is one of several values, by the path that the program took. */
  bool is_known;  /* A constant, which stays a symbol so that a patch can use its name. */
  int64_t number;
  const char *name;
  char operator; /* '/' or '%' if it is computed from `left` and `right`. */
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
poly poly_joined(void);
/* `name` is NULL for a constant that only a variable names. */
poly poly_constant(int64_t number, const char *name);
/* All symbols so far are younger than this. */
unsigned poly_clock(void);

poly poly_add(poly a, poly b);
poly poly_subtract(poly a, poly b);
poly poly_multiply(poly a, poly b);
poly poly_divide(poly a, poly b, char operator);
/* `a / divisor` if each term divides, else NULL. */
poly poly_exact_quotient(poly a, poly divisor);
poly poly_of_term(const struct term *term);

bool poly_identical(poly a, poly b);
/* These two see through the names of constants. */
bool poly_equal(poly a, poly b);
bool poly_is_number(poly a, int64_t *number);
bool poly_is(poly a, int64_t number);

/* NULL unless it is one symbol alone. */
const struct symbol *poly_symbol(poly a);
unsigned poly_age(poly a);
/* Whether `a` has a joined symbol that `other` has not. */
bool poly_has_joined(poly a, poly other);
/* Writes `a` as slope * symbol + rest, if it is linear in that symbol. */
bool poly_split(poly a, const struct symbol *symbol, poly *slope, poly *rest);
/* Whether a <= b is certain, given that `size`, which may be NULL, is not negative. */
bool poly_at_most(poly a, poly b, poly size);
