/* Writes pointers and ranges in the names that are in scope at some point of the program. */
#include "fix/plan/planner.h"

#include <inttypes.h>

enum { DEEPEST_MEMBER = 3 };

struct vocabulary {
  const struct flow *flow;
  const struct visit *visit;
  struct moment moment;
  GArray *pointers, *integers; /* Of struct name. */
  GHashTable *taken;           /* Names that hide those further out. */
};

static void add_name(GArray *names, struct name name) {
  g_array_append_val(names, name);
}

static void add_names(struct vocabulary *all, const char *text, const struct type *type,
                      const struct value *address, unsigned depth);

static void add_members(struct vocabulary *all, const char *prefix, const struct type *type,
                        const struct value *address, unsigned depth) {
  if (type->kind != RECORD_TYPE || depth > DEEPEST_MEMBER || !only_object(address) ||
      address->maybe_null || address->maybe_unset)
    return;
  FOR_EACH(const struct member, field, type->fields) {
    if (*field->name && !field->is_bit_field &&
        (*prefix ? field->is_public : g_hash_table_add(all->taken, (void *)field->name)))
      add_names(all, g_strconcat(prefix, field->name, NULL), field->type,
                moved_by(address, poly_number(field->offset)), depth);
  }
  if (type->base)
    add_members(all, prefix, type->base, address, depth);
}

static void add_names(struct vocabulary *all, const char *text, const struct type *type,
                      const struct value *address, unsigned depth) {
  const struct store *store = all->moment.store;
  if (type->kind == INTEGER_TYPE) {
    add_name(all->integers, (struct name){text, NULL, store_load(store, address, false), depth});
  } else if (type->kind == REFERENCE_TYPE) {
    add_names(all, text, type->element, store_load(store, address, true),
              depth + !is_aggregate(type->element));
  } else if (type->kind == POINTER_TYPE) {
    const struct value *pointer = store_load(store, address, true);
    add_name(all->pointers, (struct name){text, type->element, pointer, depth});
    add_members(all, g_strconcat(text, "->", NULL), type->element, pointer, depth + 1);
  } else if (type->kind == VECTOR_TYPE) {
    add_name(all->pointers, (struct name){g_strconcat(text, ".data()", NULL), type->element,
                                          store_load(store, address, true), true});
    add_name(all->integers,
             (struct name){g_strconcat(text, ".size()", NULL), NULL,
                           store_load(store, moved_by(address, poly_number(sizeof(void *))), false),
                           true});
  } else if (type->kind == ARRAY_TYPE && !strstr(type->spelling, "std::array")) {
    add_name(all->pointers, (struct name){text, type->element, address, depth});
    for (int64_t i = 0;
         type->element->kind == POINTER_TYPE && i < MIN(type->size / 8, MOST_OBJECTS); i++)
      add_names(all, g_strdup_printf("%s[%d]", text, (int)i), type->element,
                moved_by(address, poly_number(8 * i)), depth + 1);
  } else {
    add_members(all, g_strconcat(text, ".", NULL), type, address, depth + 1);
  }
}

static void add_variable(struct vocabulary *all, const struct source_variable *variable) {
  if (*variable->name && g_hash_table_add(all->taken, (void *)variable->name))
    add_names(all, variable->name, variable->type, pointer_value(object_for(all->flow, variable)),
              0);
}

/* Whether a global variable seems to be declared by then. The check's build has the last word. */
static bool is_visible(const struct source_variable *variable, struct position here) {
  struct position there = variable->position;
  if (there.file == here.file)
    return there.start < here.start;
  return there.file && (variable->is_exported || text_matches("\\.h\\w*$", there.file->path)) &&
         strstr(here.file->text, variable->name);
}

static const struct vocabulary *vocabulary_at(const struct flow *flow, const struct visit *visit,
                                              struct moment moment) {
  static struct vocabulary last;
  if (last.visit == visit && last.moment.store == moment.store && last.moment.scope == moment.scope)
    return &last;
  if (last.visit) {
    g_array_free(last.pointers, true);
    g_array_free(last.integers, true);
  }
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  last = (struct vocabulary){flow,
                             visit,
                             moment,
                             g_array_new(false, false, sizeof(struct name)),
                             g_array_new(false, false, sizeof(struct name)),
                             taken};
  for (const struct scope *scope = moment.scope; scope; scope = scope->next)
    add_variable(&last, scope->variable);
  if (visit->function->owner && visit->self)
    add_members(&last, "", visit->function->owner, visit->self, 1);
  FOR_EACH(const struct syntax, declaration, flow->program->globals) {
    if (is_visible(declaration->variable, visit->node->position))
      add_variable(&last, declaration->variable);
  }
  return &last;
}

struct name name_pointer(const struct flow *flow, const struct visit *visit, struct moment moment,
                         const struct value *pointer, const char *liked) {
  const GArray *names = vocabulary_at(flow, visit, moment)->pointers;
  struct name best = {0};
  int best_score = -1;
  for (unsigned i = 0; i < names->len; i++) {
    const struct name *name = &g_array_index(names, struct name, i);
    if (!same_object(name->value, pointer) || name->element->holds_pointers ||
        g_str_has_suffix(name->element->spelling, "void"))
      continue;
    int score = 16 * !(name->value->maybe_null || name->value->maybe_unset) +
                8 * poly_is(name->value->number, 0) + 4 * !name->is_member +
                2 * (strcmp(name->text, liked) == 0) + !name->element->is_const;
    if (score > best_score) {
      best = *name;
      best_score = score;
    }
  }
  return best;
}

/* The oldest variable with that very value, or else a member. */
static const char *name_integer(const struct vocabulary *all, poly number) {
  const struct name *best = NULL;
  for (unsigned i = 0; i < all->integers->len; i++) {
    const struct name *name = &g_array_index(all->integers, struct name, i);
    if (poly_identical(name->value->number, number) && (!best || !name->is_member))
      best = name;
  }
  return best ? best->text : NULL;
}

static const char *spell(const struct vocabulary *all, poly number);

static const char *bracketed(const char *text) {
  return text && strchr(text, ' ') ? g_strdup_printf("(%s)", text) : text;
}

static const char *spell_symbol(const struct vocabulary *all, const struct symbol *symbol) {
  const char *name = name_integer(all, poly_of_term(&(struct term){1, {symbol}}));
  if (name || !symbol->operator)
    return name ? name : symbol->name;
  const char *left = bracketed(spell(all, symbol->left)),
             *right = bracketed(spell(all, symbol->right));
  return left && right ? g_strdup_printf("%s %c %s", left, symbol->operator, right) : NULL;
}

static bool append_term(const struct vocabulary *all, GString *text, struct term term) {
  if (term.coefficient < 0 || text->len)
    g_string_append(text, !text->len ? "-" : term.coefficient < 0 ? " - " : " + ");
  int64_t coefficient = ABS(term.coefficient);
  term.coefficient = 1;
  const char *product = term.factors[1] ? name_integer(all, poly_of_term(&term)) : NULL;
  /* The program may have multiplied in a wider type. */
  if (!product && term.factors[1] && !term.factors[0]->is_known && !term.factors[1]->is_known)
    g_string_append(text, "(long)");
  if (coefficient != 1 || !term.factors[0])
    g_string_append_printf(text, "%" PRId64 "%s", coefficient, term.factors[0] ? " * " : "");
  for (int i = product ? 0 : MOST_FACTORS - 1; i >= 0; i--) {
    const char *factor = product           ? product
                         : term.factors[i] ? spell_symbol(all, term.factors[i])
                                           : "";
    if (!factor)
      return false;
    g_string_append_printf(text, "%s%s",
                           coefficient != 1 || term.factors[1] ? bracketed(factor) : factor,
                           i && *factor ? " * " : "");
  }
  return true;
}

static const char *spell(const struct vocabulary *all, poly number) {
  bool constant = !number->count || !number->terms[0].factors[0];
  const char *name = constant ? NULL : name_integer(all, number);
  if (name || !number->count)
    return name ? name : "0";
  GString *text = g_string_new(NULL);
  /* What is added comes before what is taken away, and the plain number comes last. */
  for (int round = 0; round < 3; round++)
    for (const struct term *term = number->terms; term < number->terms + number->count; term++)
      if (round == (term->factors[0] ? term->coefficient < 0 : 2) && !append_term(all, text, *term))
        return NULL;
  return g_string_free(text, false);
}

/* The value that the words of an expression would have here, or NULL. */
static poly value_here(const struct vocabulary *all, const struct syntax *node) {
  if (node->kind == NUMBER_NODE)
    return node->name ? poly_constant(node->number, node->name) : poly_number(node->number);
  if (node->kind == VARIABLE_NODE) {
    const char *text = node->variable->name;
    for (unsigned i = 0; i < all->integers->len; i++)
      if (strcmp(g_array_index(all->integers, struct name, i).text, text) == 0)
        return g_array_index(all->integers, struct name, i).value->number;
  }
  poly left = node->kind == BINARY_NODE ? value_here(all, node->children[0]) : NULL;
  poly right = left ? value_here(all, node->children[1]) : NULL;
  if (!right || !text_matches("^[-+*/]$", node->name))
    return NULL;
  return *node->name == '/' ? poly_divide(left, right, '/')
                            : (*node->name == '+'   ? poly_add
                               : *node->name == '-' ? poly_subtract
                                                    : poly_multiply)(left, right);
}

static const char *spell_length(const struct vocabulary *all, poly length,
                                const struct map_item *like) {
  poly written = like && like->length ? value_here(all, like->length) : NULL;
  return written && poly_equal(written, length) ? text_at(like->item->length) : spell(all, length);
}

/* "hi > lo", with no subtraction that could wrap around. */
static const char *spell_guard(const struct vocabulary *all, const struct counter *guard) {
  const char *high = name_integer(all, guard->high), *low = spell(all, guard->low);
  if (high && low)
    return g_strdup_printf("%s > %s", high, low);
  poly trips = poly_subtract(guard->high, guard->low), taken = poly_number(0);
  for (unsigned i = 0; i < trips->count; i++)
    if (trips->terms[i].coefficient < 0)
      taken = poly_subtract(taken, poly_of_term(&trips->terms[i]));
  high = spell(all, poly_add(trips, taken));
  low = spell(all, taken);
  return high && low ? g_strdup_printf("%s > %s", high, low) : NULL;
}

const char *spell_section(const struct flow *flow, const struct visit *visit, struct moment moment,
                          const struct name *name, const struct bounds *section,
                          const struct map_item *like) {
  const struct vocabulary *all = vocabulary_at(flow, visit, moment);
  struct range range = section->range;
  /* The allocation's words fit better where the clause counts in other elements. */
  struct object *object = only_object(name->value);
  poly size = size_at(flow, moment, name->element);
  if (object && like && !poly_equal(size, like->element_size) &&
      is_whole_object(range, name->value, moment))
    range.end = allocated_size(object, moment);
  poly first = poly_exact_quotient(poly_subtract(range.start, name->value->number), size);
  poly count = poly_exact_quotient(poly_subtract(range.end, range.start), size);
  if (!first || !count ||
      (!poly_is(name->value->number, 0) && !poly_at_most(poly_number(0), first, NULL)))
    return NULL;
  const char *lower = spell(all, first), *length = spell_length(all, count, like);
  if (!lower || !length)
    return NULL;
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  if (name->value->maybe_null)
    g_ptr_array_add(conditions, g_strdup_printf("%s != 0", name->text));
  for (unsigned i = section->guard_count; i-- > 0;) {
    const char *guard = spell_guard(all, section->guards[i]);
    if (!guard)
      return NULL;
    g_ptr_array_add(conditions, (void *)guard);
  }
  if (!conditions->len)
    return g_strdup_printf("[%s:%s]", lower, length);
  g_ptr_array_add(conditions, NULL);
  /* Clang 19 miscompiles ?: and && in the sections of `target data`. */
  if (like)
    return g_strdup_printf("[%s:(%s) * %s]", lower, g_strjoinv(") * (", (char **)conditions->pdata),
                           bracketed(length));
  return g_strdup_printf("[%s:(%s ? %s : 0)]", lower,
                         g_strjoinv(" && ", (char **)conditions->pdata), length);
}
