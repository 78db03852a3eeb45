/* Reads, writes, allocations and releases. */
#include "fix/flow/interpreter.h"

static const char kept_unseen[] = "has its address stored where it cannot be followed";

poly size_of(struct interpreter *in, const struct type *type) {
  return size_at(in->flow, (struct moment){in->path.store, in->scope}, type);
}

void set_cell(struct interpreter *in, const struct memory_cell *cell, const struct value *value) {
  in->path.store = store_set(in->path.store, cell, value);
  if (in->unwound)
    *in->unwound = store_set(*in->unwound, cell, join_values(store_get(*in->unwound, cell), value));
}

/* Single variables get no steps, since they are never planned for. */
static void add_access(struct interpreter *in, enum flow_step_kind kind,
                       const struct value *address, poly size) {
  const struct source_variable *variable =
      address->count == 1 ? address->objects[0]->variable : NULL;
  if (address->count && (!variable || is_aggregate(variable->type)))
    add_step(in, kind, address, size);
}

static bool holds_pointer(const struct type *type) {
  return type->kind == POINTER_TYPE || type->kind == REFERENCE_TYPE || type->kind == HANDLE_TYPE;
}

const struct value *load(struct interpreter *in, const struct value *address,
                         const struct type *type) {
  add_access(in, READ_STEP, address, size_of(in, type));
  if (type->kind != INTEGER_TYPE && !holds_pointer(type))
    return NULL;
  if (in->on_device && !holds_pointer(type) && address->count &&
      address->objects[0]->differs_on_device)
    return NULL;
  unsigned cells = cell_count();
  const struct value *value = store_load(in->path.store, address, holds_pointer(type));
  /* The new cell has missed the writes at unknown offsets. */
  in->lessons += cell_count() > cells && address->objects[0]->is_blurred;
  return value;
}

static void blur(struct interpreter *in, struct object *object, const struct value *address) {
  object->is_blurred = true;
  FOR_EACH(const struct memory_cell, cell, object->cells) {
    if (!cell->is_pointer && cell_is_near(cell, address))
      set_cell(in, cell, integer_value(poly_unknown()));
  }
}

void forget_escaped(struct interpreter *in) {
  FOR_EACH(struct object, object, in->escaped) {
    if (!object->variable || !object->variable->type->is_const)
      blur(in, object, foreign_pointer());
  }
}

void store_cell(struct interpreter *in, const struct value *address, const struct value *value) {
  int64_t offset = 0;
  bool exact = poly_is_number(address->number, &offset) && offset >= 0;
  if (address->maybe_foreign || !address->count)
    value->is_pointer ? escape(in, value, kept_unseen) : forget_escaped(in);
  for (unsigned i = 0; i < address->count; i++) {
    struct object *object = address->objects[i];
    if (object->escaped)
      escape(in, value, kept_unseen);
    if (in->on_device && object->has_device_copy && !object->differs_on_device) {
      object->differs_on_device = true;
      in->lessons++;
    }
    if (!exact && !value->is_pointer) {
      blur(in, object, address);
      continue;
    }
    const struct memory_cell *cell =
        cell_of(object, exact ? offset : ANY_OFFSET, value->is_pointer);
    bool replaces = exact && only_object(address);
    set_cell(in, cell, replaces ? value : join_values(store_get(in->path.store, cell), value));
  }
}

void store(struct interpreter *in, const struct value *address, const struct type *type,
           const struct value *value) {
  add_access(in, WRITE_STEP, address, size_of(in, type));
  if (holds_pointer(type))
    store_cell(in, address, as_pointer(value));
  else if (type->kind == INTEGER_TYPE && type->size == 1 && !only_object(address))
    overwrite(in, address, poly_number(1));
  else if (type->kind == INTEGER_TYPE)
    store_cell(in, address, integer_value(number_of(value)));
}

void overwrite(struct interpreter *in, const struct value *address, poly size) {
  add_access(in, WRITE_STEP, address, size);
  struct value *part = copy_value(address);
  int64_t first = 0, bytes = 0;
  if (size && poly_is_number(address->number, &first) && poly_is_number(size, &bytes)) {
    part->first = first;
    part->end = first + bytes;
  }
  for (unsigned i = 0; i < address->count; i++) {
    blur(in, address->objects[i], part);
    FOR_EACH(const struct memory_cell, cell, address->objects[i]->cells) {
      if (cell->is_pointer && cell_is_near(cell, part))
        set_cell(in, cell, join_values(store_get(in->path.store, cell), unset_pointer()));
    }
  }
  if (address->maybe_foreign)
    forget_escaped(in);
}

void copy_bytes(struct interpreter *in, const struct value *to, const struct value *from,
                poly size) {
  add_access(in, READ_STEP, from, size);
  overwrite(in, to, size);
  const struct value *pointers = store_load(in->path.store, moved_by(from, poly_unknown()), true);
  if (pointers->count || pointers->maybe_foreign)
    store_cell(in, moved_by(to, poly_unknown()), pointers);
}

static struct object *kept_object(struct interpreter *in, const void *site) {
  void **kept = kept_for(in, site);
  return *kept ? *kept : (*kept = object_new());
}

const struct value *temporary(struct interpreter *in, const void *site) {
  return pointer_value(kept_object(in, site));
}

const struct value *allocate(struct interpreter *in, const void *site, poly size) {
  struct object *object = kept_object(in, site);
  const struct memory_cell *alive = cell_of(object, ALIVE_OFFSET, false);
  if (!object->is_many && !poly_is(store_get(in->path.store, alive)->number, 0)) {
    object->is_many = true;
    in->lessons++;
    block_object(object, "is one of several that a loop allocates", in->position);
  }
  set_cell(in, alive, integer_value(poly_number(1)));
  set_cell(in, cell_of(object, SIZE_OFFSET, false), integer_value(size));
  const struct value *pointer = pointer_value(object);
  add_step(in, BIRTH_STEP, pointer, NULL);
  return pointer;
}

void release(struct interpreter *in, const struct value *pointer) {
  if (pointer->count)
    add_step(in, RELEASE_STEP, pointer, NULL);
  for (unsigned i = 0; i < pointer->count; i++)
    set_cell(in, cell_of(pointer->objects[i], SIZE_OFFSET, false), integer_value(poly_unknown()));
  if (only_object(pointer) && !pointer->maybe_null)
    set_cell(in, cell_of(pointer->objects[0], ALIVE_OFFSET, false), integer_value(poly_number(0)));
}
