#include "fix/flow/store.h"

/* A tree by the digits of a cell's id. The lowest level holds values. */
enum { DIGIT_BITS = 3, BRANCHES = 1 << DIGIT_BITS, TOP_SHIFT = 6 * DIGIT_BITS };

struct store {
  const void *branches[BRANCHES];
};

static GPtrArray *all_cells;

const struct memory_cell *cell_of(struct object *object, int64_t offset, bool is_pointer) {
  FOR_EACH(const struct memory_cell, cell, object->cells) {
    if (cell->offset == offset && cell->is_pointer == is_pointer)
      return cell;
  }
  static const struct polynomial zero;
  static const struct value nowhere = {&zero, true};
  bool zeroed = object->variable && object->variable->is_static;
  struct memory_cell *cell = g_new(struct memory_cell, 1);
  if (!all_cells)
    all_cells = g_ptr_array_new();
  *cell = (struct memory_cell){all_cells->len, offset, is_pointer};
  if (is_pointer)
    cell->initial = offset == ANY_OFFSET ? &nowhere : zeroed ? null_pointer() : unset_pointer();
  else
    cell->initial = integer_value(offset == ALIVE_OFFSET ? poly_number(0) : poly_unknown());
  g_ptr_array_add(all_cells, cell);
  g_ptr_array_add(object->cells, cell);
  return cell;
}

unsigned cell_count(void) {
  return all_cells ? all_cells->len : 0;
}

static const void *branch(const struct store *store, unsigned digit) {
  return store ? store->branches[digit % BRANCHES] : NULL;
}

const struct value *store_get(const struct store *store, const struct memory_cell *cell) {
  const void *next = store;
  for (int shift = TOP_SHIFT; shift >= 0; shift -= DIGIT_BITS)
    next = branch(next, cell->id >> shift);
  return next ? next : cell->initial;
}

static const void *set(const struct store *store, unsigned id, const struct value *value,
                       int shift) {
  if (shift < 0)
    return value;
  struct store *copy = store ? g_memdup2(store, sizeof *store) : g_new0(struct store, 1);
  copy->branches[(id >> shift) % BRANCHES] =
      set(branch(store, id >> shift), id, value, shift - DIGIT_BITS);
  return copy;
}

const struct store *store_set(const struct store *store, const struct memory_cell *cell,
                              const struct value *value) {
  if (store_get(store, cell) == value)
    return store;
  return set(store, cell->id, value == cell->initial ? NULL : value, TOP_SHIFT);
}

static void compare(const void *a, const void *b, unsigned id, int shift, GPtrArray *cells) {
  if (a != b && shift < 0)
    g_ptr_array_add(cells, all_cells->pdata[id]);
  for (unsigned digit = 0; a != b && shift >= 0 && digit < BRANCHES; digit++)
    compare(branch(a, digit), branch(b, digit), id * BRANCHES + digit, shift - DIGIT_BITS, cells);
}

void store_differences(const struct store *a, const struct store *b, GPtrArray *cells) {
  compare(a, b, 0, TOP_SHIFT, cells);
}

const struct store *store_join(const struct store *a, const struct store *b) {
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  store_differences(a, b, cells);
  FOR_EACH(const struct memory_cell, cell, cells) {
    const struct value *left = store_get(a, cell), *right = store_get(b, cell);
    /* On a path without the allocation, nothing points to the object. */
    if (cell->offset == SIZE_OFFSET && (left == cell->initial || right == cell->initial))
      a = store_set(a, cell, left == cell->initial ? right : left);
    else
      a = store_set(a, cell, join_values(left, right));
  }
  return a;
}

bool is_alive(const struct store *store, struct object *object) {
  return poly_is(store_get(store, cell_of(object, ALIVE_OFFSET, false))->number, 1);
}

bool cell_is_near(const struct memory_cell *cell, const struct value *address) {
  return cell->offset >= ANY_OFFSET &&
         (!address->end || cell->offset == ANY_OFFSET ||
          (cell->offset >= address->first && cell->offset < address->end));
}

static const struct value *join_with(const struct value *some, const struct value *more) {
  return some ? join_values(some, more) : more;
}

static const struct value *load_pointer(const struct store *store, const struct value *address,
                                        struct object *object) {
  int64_t offset = 0;
  bool exact = poly_is_number(address->number, &offset) && offset >= 0;
  bool one_of_many = object->is_many || !exact;
  const struct value *value =
      exact ? store_get(store, cell_of(object, offset, true)) : unset_pointer();
  FOR_EACH(const struct memory_cell, cell, object->cells) {
    if (!cell->is_pointer ||
        !(cell->offset == ANY_OFFSET ||
          (!exact && cell_is_near(cell, address) && poly_may_be(address->number, cell->offset))))
      continue;
    value = join_values(value, store_get(store, cell));
    one_of_many |= store_get(store, cell)->count > 0;
  }
  /* Two such loads need not give the same pointer. */
  if (one_of_many) {
    struct value *another = copy_value(value);
    another->identity = new_identity();
    another->number = poly_is_number(value->number, &offset) ? value->number : poly_unknown();
    value = another;
  }
  return object->escaped ? join_values(value, foreign_pointer()) : value;
}

const struct value *store_load(const struct store *store, const struct value *address,
                               bool is_pointer) {
  int64_t offset = 0;
  if (!is_pointer)
    return only_object(address) && poly_is_number(address->number, &offset) && offset >= 0
               ? store_get(store, cell_of(address->objects[0], offset, false))
               : integer_value(poly_unknown());
  const struct value *value = address->maybe_foreign || !address->count ? foreign_pointer() : NULL;
  for (unsigned i = 0; i < address->count; i++)
    value = join_with(value, load_pointer(store, address, address->objects[i]));
  return value;
}
