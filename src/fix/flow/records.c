/* Copies of structs, classes and arrays, member by member. */
#include "fix/flow/interpreter.h"

static void copy_members(struct interpreter *in, const struct value *to, const struct value *from,
                         const struct type *type, bool deep) {

  switch (type->kind) {
  case RECORD_TYPE:
    if (type->irregular || (deep && type->copies_itself)) {
      escape(in, to, "is in a class whose copies are not followed");
      escape(in, from, "is in a class whose copies are not followed");
      abandon_type(in, type, "is used by a class whose copies are not followed");
    }
    if (type->base)
      copy_members(in, to, from, type->base, deep);
    FOR_EACH(const struct member, field, type->fields) {
      poly offset = poly_number(field->offset);
      if (!field->is_bit_field)
        copy_members(in, moved_by(to, offset), moved_by(from, offset), field->type, deep);
    }
    break;
  case VECTOR_TYPE:
    if (deep) {
      if (!vector_data(in, to, type)->count)
        construct_vector(in, to, type, vector_length(in, from, type));
      copy_vector(in, to, from, type);
    } else {
      store_cell(in, to, vector_data(in, from, type));
      store_cell(in, length_of(to), store_load(in->path.store, length_of(from), false));
    }
    break;
  case ARRAY_TYPE:
    if (type->holds_pointers && deep && type->element->kind != POINTER_TYPE)
      escape(in, from, "is in an array of classes that is copied");
    if (type->holds_pointers)
      copy_bytes(in, to, from, size_of(in, type));
    else
      overwrite(in, to, size_of(in, type));
    break;
  case HANDLE_TYPE:
  case POINTER_TYPE:
  case REFERENCE_TYPE:
  case INTEGER_TYPE:
    store_cell(in, to, store_load(in->path.store, from, type->kind != INTEGER_TYPE));
    break;
  default:
    break;
  }
}

void copy_object(struct interpreter *in, const struct value *to, const struct value *from,
                 const struct type *type, bool deep) {
  if (!is_aggregate(type)) {
    store(in, to, type, load(in, from, type));
    return;
  }
  add_step(in, READ_STEP, from, size_of(in, type));
  add_step(in, WRITE_STEP, to, size_of(in, type));
  copy_members(in, to, from, type, deep);
}

void swap_objects(struct interpreter *in, const struct value *a, const struct value *b,
                  const struct type *type) {
  const struct value *spare = temporary(in, type);
  copy_object(in, spare, a, type, false);
  copy_object(in, a, b, type, false);
  copy_object(in, b, spare, type, false);
  FOR_EACH(const struct memory_cell, cell, spare->objects[0]->cells) {
    set_cell(in, cell, cell->initial);
  }
  if (type->copies_itself) {
    escape(in, a, "is in a class whose copies are not followed");
    escape(in, b, "is in a class whose copies are not followed");
  }
}
