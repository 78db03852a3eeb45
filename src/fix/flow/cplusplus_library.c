/* The C++ library. Its algorithms use their arguments only while they run, and so do streams. */
#include "fix/flow/interpreter.h"

static const char reading_algorithms[] =
    "^(accumulate|reduce|inner_product|(min|max|minmax)(_element)?|clamp|equal|count|find|"
    "is_sorted|(lower|upper)_bound|write)$";

static const struct type *without_reference(const struct type *type) {
  return type->kind == REFERENCE_TYPE ? type->element : type;
}

const struct value *argument_value(struct interpreter *in, const struct call *call,
                                   unsigned index) {
  const struct type *type = parameter_type(call, index);
  if (type->kind != REFERENCE_TYPE || is_aggregate(type->element))
    return call->arguments[index];
  return load(in, as_pointer(call->arguments[index]), type->element);
}

/* A result that may be wanted as a reference or as a value. */
static const struct value *handle_result(const struct call *call, const struct value *pointer) {
  const struct type *result = call->function->result;
  return result->kind == REFERENCE_TYPE && result->element->kind == HANDLE_TYPE ? call->self
                                                                                : pointer;
}

/* A constructor, an assignment or reset(). A std::unique_ptr that it moves from is left empty. */
static bool set_handle(struct interpreter *in, const struct call *call, const struct value *old) {
  const struct type *type = call->function->owner;
  bool owns = strstr(type->spelling, "unique_ptr"),
       frees = owns && !call->function->is_constructor && old->count;
  if (owns && (!type->owned || (frees && type->owned->kind != ARRAY_TYPE)))
    return false;
  if (frees)
    release(in, old);
  const struct value *pointer =
      call->count ? as_pointer(argument_value(in, call, 0)) : null_pointer();
  if (owns && call->count && parameter_type(call, 0)->is_temporary_reference)
    store_cell(in, as_pointer(call->arguments[0]), null_pointer());
  store_cell(in, call->self, pointer);
  return true;
}

static bool call_handle(struct interpreter *in, const struct call *call,
                        const struct value **result) {
  const char *name = call->function->name;

  const struct value *pointer = store_load(in->path.store, call->self, true);
  if (call->function->is_constructor || text_matches("^(operator=|reset)$", name)) {
    *result = call->self;
    return set_handle(in, call, pointer);
  }
  if (text_matches("^(get|operator(\\*|->| bool))$", name)) {
    *result = call->function->result->kind == INTEGER_TYPE ? NULL : pointer;
  } else if (strcmp(name, "operator[]") == 0 && call->count) {
    poly size = size_of(in, without_reference(call->function->result));
    *result = moved_by(pointer, poly_multiply(number_of(call->arguments[0]), size));
  } else if (text_matches("^operator[-+]", name)) {
    pointer = moved_by(pointer, poly_unknown());
    if (!call->function->is_const)
      store_cell(in, call->self, pointer);
    *result = handle_result(call, pointer);
  } else {
    return false;
  }
  return true;
}

static bool may_keep_arguments(const struct call *call) {
  const struct type *result = without_reference(call->function->result);
  bool keeps = (call->function->owner && call->function->owner->kind != PLAIN_TYPE) ||
               result->kind == FOREIGN_TYPE || is_aggregate(result) ||
               strstr(result->spelling, "unique_ptr");
  for (unsigned i = 0; i < call->count; i++) {
    const struct type *type = without_reference(parameter_type(call, i));
    keeps |= type->kind == FOREIGN_TYPE || type->kind == VECTOR_TYPE ||
             (type->kind == POINTER_TYPE && type->element->holds_pointers) ||
             (parameter_type(call, i)->kind == REFERENCE_TYPE && type->holds_pointers &&
              !type->is_const);
  }
  return keeps;
}

static const struct value *use_arguments(struct interpreter *in, const struct call *call) {
  const char *name = call->function->name;
  bool compares = text_matches("^(operator([=!]=|[<>]=?|-)|distance)$", name);
  const struct value *result = NULL;
  bool guarded = in->guarded;
  in->guarded = true;
  for (unsigned i = 0; i < call->count; i++) {
    const struct type *type = parameter_type(call, i), *inner = without_reference(type);
    const struct value *argument = call->arguments[i], *value = argument_value(in, call, i);
    bool reads = text_matches(reading_algorithms, name) ||
                 (i < 2 && text_matches("^(copy|transform)$", name));
    if (type->kind == REFERENCE_TYPE && !inner->is_const && !reads)
      overwrite(in, as_pointer(argument), size_of(in, inner));
    if (type->kind == REFERENCE_TYPE && call->function->result->kind == REFERENCE_TYPE)
      result = result ? join_values(result, argument) : argument;
    if (!value || !value->count)
      continue;
    if (inner->kind == RECORD_TYPE || inner->is_lambda || value->objects[0]->function) {
      escape(in, value, "is used by a function that the C++ library calls");
      forget_escaped(in);
    }
    value = moved_by(value, poly_unknown());
    if (!compares)
      add_step(in, READ_STEP, value, NULL);
    if (!compares && !reads && !(inner->element && inner->element->is_const))
      copy_bytes(in, value, value, NULL);
    result = result ? join_values(result, value) : value;
  }
  in->guarded = guarded;
  /* A member of a stream or a string returns a part of its own object. */
  return call->function->owner || !call->function->result->holds_pointers ? NULL : result;
}

const struct value *call_cplusplus_library(struct interpreter *in, const struct call *call) {
  const struct function *function = call->function;
  const struct type *owner = function->owner;
  const struct type *first = call->count ? without_reference(parameter_type(call, 0)) : NULL;
  const struct value *result = NULL;
  if (strcmp(function->name, "swap") == 0 && call->count == (owner ? 1 : 2) &&
      first->kind != FOREIGN_TYPE) {
    swap_objects(in, as_pointer(call->arguments[0]),
                 owner ? call->self : as_pointer(call->arguments[1]), first);
    return NULL;
  }
  if (!owner && call->count == 1 &&
      text_matches("^(move|forward|addressof|as_const)$", function->name))
    return call->arguments[0];
  if (!owner && call->count == 1 && first->element && is_aggregate(first) &&
      text_matches("^(c?begin|c?end|data)$", function->name))
    return moved_by(vector_data(in, as_pointer(call->arguments[0]), first),
                    strstr(function->name, "end") ? poly_unknown() : poly_number(0));
  if (owner && is_aggregate(owner) && owner->element && call_vector(in, call, &result))
    return result;
  if (owner && owner->kind == HANDLE_TYPE && call_handle(in, call, &result))
    return result;
  for (unsigned i = 0; i < call->count; i++) {
    const struct type *type = without_reference(parameter_type(call, i));
    abandon_type(in, type, "is used by a function that the C++ library calls");
    if (type->kind == RECORD_TYPE || type->is_lambda)
      forget_escaped(in);
  }
  return may_keep_arguments(call) ? call_unknown(in, call) : use_arguments(in, call);
}
