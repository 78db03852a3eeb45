#include "fix/flow/value.h"

unsigned new_identity(void) {
  static unsigned last;
  return ++last;
}

struct object *object_new(void) {
  struct object *object = g_new(struct object, 1);
  *object = (struct object){new_identity(), .cells = g_ptr_array_new()};
  return object;
}

void block_object(struct object *object, const char *reason, struct position position) {
  if (!object->obstacle.reason)
    object->obstacle = (struct obstacle){reason, position};
}

void block_objects(const struct value *pointer, const char *reason, struct position position) {
  for (unsigned i = 0; pointer && i < pointer->count; i++)
    block_object(pointer->objects[i], reason, position);
}

static struct value *value_new(struct value head, unsigned room) {
  struct value *value = g_malloc(sizeof head + room * sizeof(struct object *));
  *value = head;
  return value;
}

struct value *copy_value(const struct value *value) {
  return g_memdup2(value, sizeof *value + value->count * sizeof(struct object *));
}

const struct value *integer_value(poly number) {
  return value_new((struct value){number}, 0);
}

const struct value *pointer_value(struct object *object) {
  struct value *value = value_new((struct value){poly_number(0), true, .count = 1}, 1);
  value->identity = object->is_many ? new_identity() : object->id;
  value->objects[0] = object;
  return value;
}

static const struct polynomial zero;

const struct value *null_pointer(void) {
  static const struct value null = {&zero, true, .maybe_null = true};
  return &null;
}

const struct value *unset_pointer(void) {
  static const struct value unset = {&zero, true, .maybe_unset = true};
  return &unset;
}

const struct value *foreign_pointer(void) {
  static const struct value foreign = {&zero, true, .maybe_foreign = true};
  return &foreign;
}

poly number_of(const struct value *value) {
  return value && !value->is_pointer ? value->number : poly_unknown();
}

const struct value *as_pointer(const struct value *value) {
  if (value && value->is_pointer)
    return value;
  return value && poly_is(value->number, 0) ? null_pointer() : foreign_pointer();
}

const struct value *moved_by(const struct value *pointer, poly bytes) {
  if (!pointer->count || !bytes->count)
    return pointer;
  struct value *moved = copy_value(pointer);
  moved->number = poly_add(pointer->number, bytes);
  return moved;
}

static const struct value *join_pointers(const struct value *a, const struct value *b) {
  struct value *both = value_new(a->count ? *a : *b, a->count + b->count);
  both->maybe_null = a->maybe_null || b->maybe_null;
  both->maybe_unset = a->maybe_unset || b->maybe_unset;
  both->maybe_foreign = a->maybe_foreign || b->maybe_foreign;
  both->count = 0;
  for (unsigned i = 0, j = 0; i < a->count || j < b->count;) {
    bool from_a = j == b->count || (i < a->count && a->objects[i]->id <= b->objects[j]->id);
    j += from_a && j < b->count && a->objects[i] == b->objects[j];
    both->objects[both->count++] = from_a ? a->objects[i++] : b->objects[j++];
  }
  if (!a->count || !b->count)
    return both;
  if (!poly_equal(a->number, b->number))
    both->number = poly_unknown();
  if (a->identity != b->identity)
    both->identity = new_identity();
  if (a->base != b->base)
    both->base = NULL;
  if (a->first != b->first || a->end != b->end)
    both->first = both->end = 0;
  return both;
}

const struct value *join_values(const struct value *a, const struct value *b) {
  if (a == b)
    return a;
  if ((a && a->is_pointer) || (b && b->is_pointer))
    return join_pointers(as_pointer(a), as_pointer(b));
  return a && b && poly_equal(a->number, b->number) ? a : integer_value(poly_unknown());
}

bool points_to(const struct value *pointer, const struct object *object) {
  for (unsigned i = 0; i < pointer->count; i++)
    if (pointer->objects[i] == object)
      return true;
  return false;
}

bool includes_targets(const struct value *a, const struct value *b) {
  for (unsigned i = 0; i < b->count; i++)
    if (!points_to(a, b->objects[i]))
      return false;
  return a->maybe_null >= b->maybe_null && a->maybe_unset >= b->maybe_unset &&
         a->maybe_foreign >= b->maybe_foreign &&
         (!a->end || !b->count || (a->first == b->first && a->end == b->end));
}

bool may_alias(const struct value *a, const struct value *b) {
  for (unsigned i = 0; i < b->count; i++)
    if (points_to(a, b->objects[i]))
      return true;
  return false;
}

struct object *only_object(const struct value *pointer) {
  return pointer->count == 1 && !pointer->maybe_foreign && !pointer->objects[0]->is_many
             ? pointer->objects[0]
             : NULL;
}

bool same_object(const struct value *a, const struct value *b) {
  return a->count && b->count && !a->maybe_foreign && !b->maybe_foreign &&
         (a->identity == b->identity || (only_object(a) && only_object(a) == only_object(b)));
}
