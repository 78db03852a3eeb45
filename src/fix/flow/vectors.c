/* std::vector and std::array.  */
#include "fix/flow/interpreter.h"

const struct value *vector_data(struct interpreter *in, const struct value *vector,
                                const struct type *type) {
  return type->kind == VECTOR_TYPE ? store_load(in->path.store, vector, true) : vector;
}

poly vector_length(struct interpreter *in, const struct value *vector, const struct type *type) {
  if (type->kind == VECTOR_TYPE)
    return store_load(in->path.store, length_of(vector), false)->number;
  return poly_constant(type->size / MAX(type->element->size, 1), "");
}

static void set_length(struct interpreter *in, const struct value *vector, const struct type *type,
                       poly length) {
  const struct value *data = vector_data(in, vector, type);
  store_cell(in, length_of(vector), integer_value(length));
  for (unsigned i = 0; i < data->count; i++)
    set_cell(in, cell_of(data->objects[i], SIZE_OFFSET, false),
             integer_value(only_object(data) ? poly_multiply(length, size_of(in, type->element))
                                             : poly_unknown()));
}

void construct_vector(struct interpreter *in, const struct value *vector, const struct type *type,
                      poly length) {
  /* The vector's own cell tells the members of one class apart. */
  int64_t offset = 0;
  bool exact = vector->count && poly_is_number(vector->number, &offset) && offset >= 0;
  const struct value *data =
      exact ? allocate(in, cell_of(vector->objects[0], offset, true), length) : foreign_pointer();
  store_cell(in, vector, data);
  set_length(in, vector, type, length);
  overwrite(in, data, poly_multiply(length, size_of(in, type->element)));
  if (type->element->holds_pointers || type->element->copies_itself || type->element->destructor) {
    escape(in, data, "holds pointers or classes");
    abandon_type(in, type->element, "is used by a class that a container holds");
  }
}

static void resize(struct interpreter *in, const struct value *vector, const struct type *type,
                   poly length) {
  const struct value *data = vector_data(in, vector, type);
  if (!poly_is(length, 0))
    add_step(in, READ_STEP, data, NULL);
  add_step(in, MOVE_STEP, data, NULL);
  set_length(in, vector, type, length);
  overwrite(in, data, NULL);
}

void copy_vector(struct interpreter *in, const struct value *to, const struct value *from,
                 const struct type *type) {
  poly length = vector_length(in, from, type);
  /* Elements stay in place when they are replaced by as many. */
  if (type->kind == VECTOR_TYPE && !poly_equal(length, vector_length(in, to, type)))
    resize(in, to, type, length);
  copy_bytes(in, vector_data(in, to, type), vector_data(in, from, type),
             poly_multiply(length, size_of(in, type->element)));
}

/* Elements come from a value, a list or a range. */
static void read_sources(struct interpreter *in, const struct call *call) {
  for (unsigned i = 0; i < call->count; i++)
    if (call->arguments[i] && call->arguments[i]->is_pointer) {
      add_step(in, READ_STEP, call->arguments[i], NULL);
      if (call->function->owner->element->holds_pointers || call->function->owner->element->fields)
        escape(in, store_load(in->path.store, moved_by(call->arguments[i], poly_unknown()), true),
               "is kept in a container");
      if (call->function->owner->element->holds_pointers)
        escape(in, call->arguments[i], "is kept in a container");
    }
}

static bool assign_or_construct(struct interpreter *in, const struct call *call) {
  const struct type *type = call->function->owner,
                    *first = call->count ? parameter_type(call, 0) : NULL;
  bool constructs = call->function->is_constructor;
  if (!first || first->kind != REFERENCE_TYPE || first->element->kind != type->kind)
    return false;
  const struct value *other = as_pointer(call->arguments[0]);
  poly length = vector_length(in, other, type);
  if (type->kind == VECTOR_TYPE && first->is_temporary_reference) {
    if (!constructs)
      release(in, vector_data(in, call->self, type));
    store_cell(in, call->self, vector_data(in, other, type));
    store_cell(in, length_of(call->self), integer_value(length));
    store_cell(in, other, foreign_pointer());
    store_cell(in, length_of(other), integer_value(poly_number(0)));
    return true;
  }
  if (constructs && type->kind == VECTOR_TYPE)
    construct_vector(in, call->self, type, length);
  copy_vector(in, call->self, other, type);
  return true;
}

static poly length_argument(const struct call *call) {
  const struct type *first = call->count ? parameter_type(call, 0) : NULL;
  bool counts = first && first->kind == INTEGER_TYPE;
  return counts ? number_of(call->arguments[0]) : call->count ? poly_unknown() : poly_number(0);
}

/* The index of the element that a member's result points to, or NULL. */
static poly element_named(struct interpreter *in, const struct call *call) {
  const char *name = call->function->name;
  poly length = vector_length(in, call->self, call->function->owner);
  if (text_matches("^(operator\\[\\]|at)$", name) && call->count)
    return number_of(call->arguments[0]);
  if (text_matches("^(data|c?begin|front)$", name))
    return poly_number(0);
  if (text_matches("^(c?end|back)$", name))
    return poly_subtract(length, poly_number(*name == 'b'));
  return NULL;
}

bool call_vector(struct interpreter *in, const struct call *call, const struct value **result) {
  const char *name = call->function->name;
  const struct type *type = call->function->owner;
  const struct value *vector = call->self;
  bool constructs = call->function->is_constructor;
  poly index = constructs ? NULL : element_named(in, call);
  *result = vector;
  if (index) {
    *result =
        moved_by(vector_data(in, vector, type), poly_multiply(index, size_of(in, type->element)));
  } else if (text_matches("^(size|empty|capacity)$", name)) {
    *result = integer_value(*name == 's' ? vector_length(in, vector, type) : poly_unknown());
  } else if ((constructs || strcmp(name, "operator=") == 0) && assign_or_construct(in, call)) {
    return true;
  } else if (type->kind == ARRAY_TYPE && (constructs || strcmp(name, "fill") == 0)) {
    read_sources(in, call);
    overwrite(in, vector, size_of(in, type));
  } else if (constructs) {
    read_sources(in, call);
    construct_vector(in, vector, type, length_argument(call));
  } else if (text_matches("^(resize|assign|clear|reserve|shrink_to_fit|(push|emplace|pop)_back)$",
                          name)) {
    read_sources(in, call);
    resize(in, vector, type,
           text_matches("^(resize|assign|clear)$", name) ? length_argument(call) : poly_unknown());
    *result = moved_by(vector_data(in, vector, type), poly_unknown());
  } else {
    return false;
  }
  return true;
}
