#include "fix/flow/polynomial.h"

static unsigned last_symbol;

struct sum {
  unsigned count;
  bool overflowed;
  struct term terms[MOST_TERMS];
};

static int compare_factors(const struct term *a, const struct term *b) {
  for (unsigned i = 0; i < MOST_FACTORS; i++) {
    unsigned left = a->factors[i] ? a->factors[i]->id : 0,
             right = b->factors[i] ? b->factors[i]->id : 0;
    if (left != right)
      return left > right ? -1 : 1;
  }
  return 0;
}

static void add_term(struct sum *sum, struct term term) {
  unsigned i = 0;
  while (i < sum->count && compare_factors(&sum->terms[i], &term) < 0)
    i++;
  struct term *place = &sum->terms[i];
  if (i < sum->count && compare_factors(place, &term) == 0) {
    sum->overflowed |=
        __builtin_add_overflow(place->coefficient, term.coefficient, &place->coefficient);
    if (!place->coefficient)
      memmove(place, place + 1, (--sum->count - i) * sizeof term);
  } else if (sum->count == MOST_TERMS) {
    sum->overflowed = true;
  } else if (term.coefficient) {
    memmove(place + 1, place, (sum->count++ - i) * sizeof term);
    *place = term;
  }
}

static void add_product(struct sum *sum, const struct term *a, const struct term *b) {
  struct term product = {0};
  sum->overflowed |= __builtin_mul_overflow(a->coefficient, b->coefficient, &product.coefficient);
  for (unsigned i = 0, j = 0;;) {
    const struct symbol *left = i < MOST_FACTORS ? a->factors[i] : NULL;
    const struct symbol *right = j < MOST_FACTORS ? b->factors[j] : NULL;
    if (!left && !right)
      break;
    if (i + j == MOST_FACTORS) {
      sum->overflowed = true;
      break;
    }
    bool take_left = left && (!right || left->id > right->id);
    product.factors[i + j] = take_left ? left : right;
    take_left ? i++ : j++;
  }
  add_term(sum, product);
}

static poly finish(const struct sum *sum) {
  if (sum->overflowed)
    return poly_unknown();
  struct polynomial *result = g_malloc(sizeof *result + sum->count * sizeof *sum->terms);
  result->count = sum->count;
  memcpy(result->terms, sum->terms, sum->count * sizeof *sum->terms);
  return result;
}

poly poly_of_term(const struct term *term) {
  return finish(&(struct sum){term->coefficient != 0, .terms = {*term}});
}

poly poly_number(int64_t number) {
  static poly small[17];
  if (number < 0 || number >= (int64_t)G_N_ELEMENTS(small))
    return poly_of_term(&(struct term){number});
  return small[number] ? small[number] : (small[number] = poly_of_term(&(struct term){number}));
}

static poly with_symbol(struct symbol symbol) {
  symbol.id = ++last_symbol;
  if (!symbol.is_known && !symbol.operation)
    symbol.age = symbol.id;
  return poly_of_term(&(struct term){1, {g_memdup2(&symbol, sizeof symbol)}});
}

/* One symbol for each `key`, which this takes. */
static poly shared_symbol(GString *key, struct symbol symbol) {
  static GHashTable *all;
  if (!all)
    all = g_hash_table_new((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal);
  poly known = g_hash_table_lookup(all, key);
  if (known)
    g_string_free(key, true);
  else
    g_hash_table_insert(all, key, (void *)(known = with_symbol(symbol)));
  return known;
}

poly poly_unknown(void) {
  return with_symbol((struct symbol){0});
}

poly poly_constant(int64_t number, const char *name) {
  const struct symbol symbol = {.is_known = true, .number = number, .name = name};
  if (!name)
    return with_symbol(symbol);
  return shared_symbol(g_string_append_len(g_string_new(name), (char *)&number, sizeof number),
                       symbol);
}

unsigned poly_clock(void) {
  return last_symbol + 1;
}

static poly add_scaled(poly a, poly b, int64_t factor) {
  if (!b->count)
    return a;
  struct sum sum = {a->count};
  memcpy(sum.terms, a->terms, a->count * sizeof *a->terms);
  for (unsigned i = 0; i < b->count; i++)
    add_product(&sum, &b->terms[i], &(struct term){factor});
  return finish(&sum);
}

poly poly_add(poly a, poly b) {
  return add_scaled(a, b, 1);
}

poly poly_subtract(poly a, poly b) {
  return add_scaled(a, b, -1);
}

poly poly_multiply(poly a, poly b) {
  struct sum sum = {0};
  for (unsigned i = 0; i < a->count; i++)
    for (unsigned j = 0; j < b->count; j++)
      add_product(&sum, &a->terms[i], &b->terms[j]);
  return finish(&sum);
}

/* Adds factor * a, with numbers in place of the named constants. */
static void add_folded(struct sum *sum, poly a, int64_t factor) {
  for (unsigned i = 0; i < a->count; i++) {
    struct term term = {a->terms[i].coefficient};
    sum->overflowed |= __builtin_mul_overflow(term.coefficient, factor, &term.coefficient);
    for (unsigned from = 0, to = 0; from < MOST_FACTORS && a->terms[i].factors[from]; from++) {
      const struct symbol *symbol = a->terms[i].factors[from];
      if (symbol->is_known)
        sum->overflowed |=
            __builtin_mul_overflow(term.coefficient, symbol->number, &term.coefficient);
      else
        term.factors[to++] = symbol;
    }
    add_term(sum, term);
  }
}

poly poly_folded(poly a) {
  struct sum sum = {0};
  add_folded(&sum, a, 1);
  return finish(&sum);
}

bool poly_is_number(poly a, int64_t *number) {
  struct sum sum = {0};
  add_folded(&sum, a, 1);
  *number = sum.count ? sum.terms[0].coefficient : 0;
  return !sum.overflowed && (!sum.count || !sum.terms[0].factors[0]);
}

bool poly_is(poly a, int64_t number) {
  int64_t value = 0;
  return poly_is_number(a, &value) && value == number;
}

bool poly_identical(poly a, poly b) {
  return a == b ||
         (a->count == b->count && !memcmp(a->terms, b->terms, a->count * sizeof *a->terms));
}

bool poly_equal(poly a, poly b) {
  struct sum sum = {0};
  add_folded(&sum, a, 1);
  add_folded(&sum, b, -1);
  return !sum.overflowed && !sum.count;
}

bool poly_same(poly a, poly b) {
  return a && b ? poly_equal(a, b) : a == b;
}

poly poly_exact_quotient(poly a, poly divisor) {
  if (divisor->count != 1 || divisor->terms[0].coefficient < 1)
    return NULL;
  const struct term *by = divisor->terms;
  struct sum sum = {0};
  for (unsigned i = 0; i < a->count; i++) {
    struct term term = {a->terms[i].coefficient / by->coefficient};
    unsigned removed = 0;
    for (unsigned j = 0; j < MOST_FACTORS && a->terms[i].factors[j]; j++)
      if (a->terms[i].factors[j] == by->factors[removed])
        removed++;
      else
        term.factors[j - removed] = a->terms[i].factors[j];
    if (a->terms[i].coefficient % by->coefficient ||
        (removed < MOST_FACTORS && by->factors[removed]))
      return NULL;
    add_term(&sum, term);
  }
  return finish(&sum);
}

poly poly_operation(poly a, const char *operation, poly b) {
  int64_t left = 0, right = 0;
  struct symbol symbol = {
      .age = MAX(poly_age(a), poly_age(b)), .operation = operation, .left = a, .right = b};
  bool by_number = strchr("/%", *operation) && poly_is_number(b, &right) && right > 0;
  if (by_number && poly_is_number(a, &left)) {
    symbol.is_known = true;
    symbol.number = *operation == '/' ? left / right : left % right;
  }
  poly exact = by_number && *operation == '/' ? poly_exact_quotient(a, b) : NULL;
  if (exact)
    return exact;
  GString *key = g_string_new_len((char *)a->terms, (gssize)(a->count * sizeof *a->terms));
  g_string_append(key, operation);
  return shared_symbol(
      g_string_append_len(key, (char *)b->terms, (gssize)(b->count * sizeof *b->terms)), symbol);
}

const struct symbol *poly_symbol(poly a) {
  return a->count == 1 && a->terms[0].coefficient == 1 && !a->terms[0].factors[1]
             ? a->terms[0].factors[0]
             : NULL;
}

#define FOR_EACH_FACTOR(factor, a)                                                                 \
  for (const struct term *term = (a)->terms; term < (a)->terms + (a)->count; term++)               \
    for (const struct symbol *const *factor = term->factors;                                       \
         factor < term->factors + MOST_FACTORS && *factor; factor++)

unsigned poly_age(poly a) {
  unsigned age = 0;
  FOR_EACH_FACTOR(factor, a) {
    age = MAX(age, (*factor)->age);
  }
  return age;
}

static bool depends_on(poly a, const struct symbol *symbol) {
  FOR_EACH_FACTOR(factor, a) {
    if (*factor == symbol || ((*factor)->operation && (depends_on((*factor)->left, symbol) ||
                                                       depends_on((*factor)->right, symbol))))
      return true;
  }
  return false;
}

bool poly_may_trap(poly a) {
  FOR_EACH_FACTOR(factor, a) {
    const struct symbol *symbol = *factor;
    int64_t divisor = 0;
    if (symbol->operation &&
        ((strchr("/%", *symbol->operation) && !poly_is_number(symbol->right, &divisor)) ||
         poly_may_trap(symbol->left) || poly_may_trap(symbol->right)))
      return true;
  }
  return false;
}

bool poly_split(poly a, const struct symbol *symbol, poly *slope, poly *rest) {
  poly divisor = poly_of_term(&(struct term){1, {symbol}});
  *slope = *rest = poly_number(0);
  for (unsigned i = 0; i < a->count; i++) {
    poly term = poly_of_term(&a->terms[i]), quotient = poly_exact_quotient(term, divisor);
    if (quotient)
      *slope = poly_add(*slope, quotient);
    else
      *rest = poly_add(*rest, term);
  }
  return !depends_on(*slope, symbol) && !depends_on(*rest, symbol);
}
