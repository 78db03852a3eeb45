/* Writes ranges and conditions in the names that are in scope at some point of the program. */
#include "fix/plan/planner.h"

#include <inttypes.h>

struct speller {
  const GArray *integers;
  bool may_call; /* Getters and the user's own methods. */
  bool may_throw;
  GSList *getters; /* Of the names that were looked at. */
};

/* The oldest variable with that very value, or else a member. */
static const struct name *find_integer(const struct speller *speller, poly number) {
  const struct name *best = NULL;
  for (unsigned i = 0; i < speller->integers->len; i++) {
    const struct name *name = &g_array_index(speller->integers, struct name, i);
    if (poly_identical(name->value->number, number) &&
        (speller->may_call || !(name->getters || name->may_throw)) &&
        (!best || !name->is_member ||
         (best->getters && (!name->getters || strlen(name->text) < strlen(best->text)))))
      best = name;
  }
  return best;
}

static const char *name_integer(struct speller *speller, poly number) {
  const struct name *best = find_integer(speller, number);
  if (!best)
    return NULL;
  speller->getters = g_slist_concat(speller->getters, g_slist_copy(best->getters));
  speller->may_throw |= best->may_throw;
  return best->text;
}

static const char *spell(struct speller *speller, poly number);

static const char *bracketed(const char *text) {
  return text && strchr(text, ' ') ? g_strdup_printf("(%s)", text) : text;
}

static bool compares(const struct symbol *symbol) {
  return symbol->operation && !strchr("/%", *symbol->operation);
}

static const char *spell_symbol(struct speller *speller, const struct symbol *symbol) {
  const char *name = name_integer(speller, poly_of_term(&(struct term){1, {symbol}}));
  if (name || !symbol->operation)
    return name ? name : symbol->name && *symbol->name ? symbol->name : NULL;
  const char *left = bracketed(spell(speller, symbol->left)),
             *right = bracketed(spell(speller, symbol->right));
  return left && right ? g_strdup_printf("%s %s %s", left, symbol->operation, right) : NULL;
}

/* The program may have multiplied in a wider type than that of the names. */
static bool may_overflow(const struct speller *speller, const struct term *term) {
  for (unsigned i = 0; i < 2; i++) {
    if (!term->factors[i] || term->factors[i]->is_known)
      return false;
    const struct name *name =
        find_integer(speller, poly_of_term(&(struct term){1, {term->factors[i]}}));
    if (name && name->is_wide && !term->factors[2])
      return false;
  }
  return true;
}

static bool append_term(struct speller *speller, GString *text, struct term term) {
  if (term.coefficient < 0 || text->len)
    g_string_append(text, !text->len ? "-" : term.coefficient < 0 ? " - " : " + ");
  int64_t coefficient = ABS(term.coefficient);
  term.coefficient = 1;
  const char *product = term.factors[1] ? name_integer(speller, poly_of_term(&term)) : NULL;
  if (!product && may_overflow(speller, &term))
    g_string_append(text, "(long)");
  if (coefficient != 1 || !term.factors[0])
    g_string_append_printf(text, "%" PRId64 "%s", coefficient, term.factors[0] ? " * " : "");
  for (int i = product ? 0 : MOST_FACTORS - 1; i >= 0; i--) {
    if (!term.factors[i])
      continue;
    const char *factor = product ? product : spell_symbol(speller, term.factors[i]);
    if (!factor)
      return false;
    bool alone = coefficient == 1 && !term.factors[1] && !compares(term.factors[i]);
    g_string_append_printf(text, "%s%s", alone ? factor : bracketed(factor), i ? " * " : "");
  }
  return true;
}

static const char *spell(struct speller *speller, poly number) {
  bool constant = !number->count || !number->terms[0].factors[0];
  const char *name = constant ? NULL : name_integer(speller, number);
  if (name || !number->count)
    return name ? name : "0";
  if (poly_symbol(number))
    return spell_symbol(speller, poly_symbol(number));
  GString *text = g_string_new(NULL);
  /* What is added comes before what is taken away, and the plain number comes last. */
  for (int round = 0; round < 3; round++)
    for (const struct term *term = number->terms; term < number->terms + number->count; term++)
      if (round == (term->factors[0] ? term->coefficient < 0 : 2) &&
          !append_term(speller, text, *term))
        return NULL;
  return g_string_free(text, false);
}

/* The value that the words of an expression would have here, or NULL. */
static poly value_here(const struct speller *speller, const struct syntax *node) {
  if (node->kind == NUMBER_NODE)
    return node->name ? poly_constant(node->number, node->name) : poly_number(node->number);
  for (unsigned i = 0; node->kind == VARIABLE_NODE && i < speller->integers->len; i++) {
    const struct name *name = &g_array_index(speller->integers, struct name, i);
    if (strcmp(name->text, node->variable->name) == 0)
      return name->value->number;
  }
  poly left = node->kind == BINARY_NODE ? value_here(speller, node->children[0]) : NULL;
  poly right = left ? value_here(speller, node->children[1]) : NULL;
  return right ? integer_operation(left, node->name, right) : NULL;
}

/* "hi > lo", with no subtraction that could wrap around. */
static const char *spell_guard(struct speller *speller, const struct counter *guard) {
  const char *high = name_integer(speller, guard->high), *low = spell(speller, guard->low);
  if (high && low)
    return g_strdup_printf("%s > %s", high, low);
  poly trips = poly_subtract(guard->high, guard->low), taken = poly_number(0);
  for (unsigned i = 0; i < trips->count; i++)
    if (trips->terms[i].coefficient < 0)
      taken = poly_subtract(taken, poly_of_term(&trips->terms[i]));
  high = spell(speller, poly_add(trips, taken));
  low = spell(speller, taken);
  return high && low ? g_strdup_printf("%s > %s", high, low) : NULL;
}

static bool add_condition(GString *all, const char *separator, const char *condition) {
  if (condition && strcmp(all->str, condition) != 0)
    g_string_append_printf(all, "%s%s", all->len ? separator : "", condition);
  return condition;
}

static bool add_guards(struct speller *speller, GString *all, const char *separator,
                       const struct counter *const *guards, unsigned count) {
  while (count-- > 0)
    if (!add_condition(all, separator, spell_guard(speller, guards[count])))
      return false;
  return true;
}

struct section_words {
  const char *lower, *length; /* NULL if they cannot be written. */
  bool is_borrowed;           /* The length is in the words of a clause. */
};

static struct section_words spell_range(struct speller *speller, struct viewpoint view,
                                        const struct name *name, struct range range,
                                        const struct map_item *like) {
  /* The allocation's words fit better where the clause counts in other elements. */
  struct object *object = only_object(name->value);
  poly size = size_at(view.flow, view.moment, name->element);
  if (object && like && !poly_equal(size, like->element_size) &&
      is_whole_object(range, name->value, view.moment))
    range.end = allocated_size(object, view.moment);
  poly first = poly_exact_quotient(poly_subtract(range.start, name->value->number), size);
  poly count = poly_exact_quotient(poly_subtract(range.end, range.start), size);
  if (!first || !count ||
      (like && !poly_is(name->value->number, 0) && !poly_at_most(poly_number(0), first, NULL)))
    return (struct section_words){0};
  poly written = like && like->length ? value_here(speller, like->length) : NULL;
  bool fits = written && poly_equal(written, count);
  return (struct section_words){spell(speller, first),
                                fits ? text_at(like->item->length) : spell(speller, count), fits};
}

const char *spell_section(const struct flow *flow, const struct map_item *mapping,
                          const struct bounds *section) {
  struct viewpoint view = view_before(flow, mapping->visit);
  struct speller speller = {integers_at(view)};
  const struct name name = {mapping->name, mapping->element, mapping->pointer};
  struct section_words words = spell_range(&speller, view, &name, section->range, NULL);
  /* Clang 19 miscompiles ?: and && in the sections of `target data`. */
  bool is_kernel = mapping->visit->node->pragma->kind == KERNEL_PRAGMA;
  g_autoptr(GString) guards = g_string_new(NULL);
  if (!words.lower || !words.length ||
      !add_guards(&speller, guards, is_kernel ? " && " : ") * (", section->guards,
                  section->guard_count))
    return NULL;
  if (!guards->len)
    return g_strdup_printf("[%s:%s]", words.lower, words.length);
  return is_kernel
             ? g_strdup_printf("[%s:(%s ? %s : 0)]", words.lower, guards->str, words.length)
             : g_strdup_printf("[%s:(%s) * %s]", words.lower, guards->str, bracketed(words.length));
}

/* " if(n > 0) device(d)", or NULL. */
static const char *spell_selectors(struct speller *speller, const struct name *name,
                                   const struct bounds *section,
                                   const struct selectors *selectors) {
  g_autoptr(GString) all = g_string_new(NULL);
  if (name->value->maybe_null)
    add_condition(all, " && ", name->text);
  if (selectors->loop_test)
    add_condition(all, " && ",
                  strstr(selectors->loop_test, "||") || strchr(selectors->loop_test, '?')
                      ? bracketed(selectors->loop_test)
                      : selectors->loop_test);
  bool spelled = true;
  for (unsigned i = selectors->count; i-- > 0;) {
    struct requirement next = selectors->requirements[i];
    spelled &= add_condition(
        all, " && ", next.loop ? spell_guard(speller, next.loop) : spell(speller, next.condition));
  }
  spelled &= add_guards(speller, all, " && ", section->guards, section->guard_count);
  if (all->len)
    g_string_append_c(g_string_prepend(all, " if("), ')');
  const char *device = selectors->device ? spell(speller, selectors->device) : NULL;
  if (device)
    g_string_append_printf(all, " device(%s)", device);
  return spelled && (device || !selectors->device) ? g_intern_string(all->str) : NULL;
}

struct insertion spell_item(struct viewpoint view, const struct name *name,
                            const struct bounds *section, const struct selectors *selectors,
                            const struct map_item *like) {
  if (!name->text)
    return (struct insertion){0};
  struct speller speller = {integers_at(view), true, .getters = g_slist_copy(name->getters)};
  struct section_words words = spell_range(&speller, view, name, section->range, like);
  struct insertion item = {.base = name->text,
                           .element = name->is_member ? name->element : NULL,
                           .may_throw = speller.may_throw};
  item.clauses = spell_selectors(&speller, name, section, selectors);
  if (name->is_array && !words.is_borrowed &&
      is_whole_object(section->range, name->value, view.moment))
    item.bounds = "";
  else if (words.lower && words.length)
    item.bounds = g_strdup_printf("[%s:%s]", words.lower, words.length);
  if (!item.bounds || !item.clauses)
    return (struct insertion){0};
  for (GSList *next = speller.getters; next; next = next->next) {
    const char *getter = ((const struct getter *)next->data)->name;
    if (strstr(item.base, getter) || strstr(item.bounds, getter) || strstr(item.clauses, getter))
      item.getters = g_slist_append(item.getters, next->data);
  }
  g_slist_free(speller.getters);
  return item;
}
