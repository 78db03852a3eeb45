/* What is certain about the size of a polynomial. */
#include "fix/flow/polynomial.h"

enum { MOST_QUOTIENTS = 3 };

static poly scaled(poly a, int64_t factor) {
  return poly_multiply(a, poly_number(factor));
}

static bool is_not_negative(poly a, poly size, int depth);

/* Replaces a term c * (x / k), where x >= 0, by what it is at least: 0 or c * x. */
static bool holds_without_quotient(poly a, const struct term *term, poly size, int depth) {
  const struct symbol *quotient = term->factors[0];
  int64_t divisor = 0;
  if (!quotient || term->factors[1] || !quotient->operation ||
      !strchr("/%", *quotient->operation) || !poly_is_number(quotient->right, &divisor) ||
      divisor < 1 || !is_not_negative(poly_folded(quotient->left), size, depth + 1))
    return false;
  poly least = poly_add(poly_subtract(a, poly_of_term(term)),
                        scaled(quotient->left, MIN(term->coefficient, 0)));
  return is_not_negative(poly_folded(least), size, depth + 1);
}

/* Whether `a` is a positive multiple of `size`, plus a number that is not negative. */
static bool follows_from(poly a, poly size) {
  int64_t ours = a->terms[0].coefficient, theirs = size->terms[0].coefficient, rest = 0;
  return (ours > 0) == (theirs > 0) &&
         poly_is_number(poly_subtract(scaled(a, ABS(theirs)), scaled(size, ABS(ours))), &rest) &&
         rest >= 0;
}

static bool is_sum_of_squares(poly a) {
  for (const struct term *term = a->terms; term < a->terms + a->count; term++)
    for (unsigned i = 0; i < MOST_FACTORS; i += 2)
      if (term->coefficient < 0 || term->factors[i] != term->factors[i + 1])
        return false;
  return true;
}

static bool is_not_negative(poly a, poly size, int depth) {
  int64_t number = 0;
  if (poly_is_number(a, &number))
    return number >= 0;
  if (is_sum_of_squares(a) || (size && size->count && follows_from(a, size)))
    return true;
  for (unsigned i = 0; i < a->count && depth < MOST_QUOTIENTS; i++)
    if (holds_without_quotient(a, &a->terms[i], size, depth))
      return true;
  return false;
}

bool poly_at_most(poly a, poly b, poly size) {
  return is_not_negative(poly_folded(poly_subtract(b, a)), size ? poly_folded(size) : NULL, 0);
}

bool poly_may_be(poly a, int64_t number) {
  int64_t divisor = 0;
  for (const struct term *term = a->terms; term < a->terms + a->count; term++) {
    number -= term->factors[0] ? 0 : term->coefficient;
    for (int64_t other = term->factors[0] ? term->coefficient : 0, rest; other; other = rest) {
      rest = divisor % other;
      divisor = other;
    }
  }
  return divisor ? number % divisor == 0 : number == 0;
}
