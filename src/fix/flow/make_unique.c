/* std::make_unique, which is an allocation and a constructor in one. */
#include "fix/flow/interpreter.h"

/* The user's only constructor with so many parameters, or NULL. */
static struct function *constructor_for(const struct type *type, unsigned count) {
  struct function *found = NULL;
  FOR_EACH(struct function, member, type->special_members) {
    if (!member->is_constructor || member->parameters->len < count)
      continue;
    if (found)
      return NULL;
    found = member;
  }
  return found && found->body && found->parameters->len == count ? found : NULL;
}

static const struct value *make_object(struct interpreter *in, const struct call *call,
                                       const struct type *type) {
  g_autofree const struct value **arguments = g_new0(const struct value *, call->count);
  struct call construction = {call->node, constructor_for(type, call->count),
                              .arguments = arguments, call->count};
  if (type->irregular || (call->count && !construction.function))
    return NULL;
  for (unsigned i = 0; i < call->count; i++) {
    const struct type *given = parameter_type(call, i)->element,
                      *wanted = parameter_type(&construction, i);
    bool by_reference = wanted->kind == REFERENCE_TYPE;
    wanted = by_reference ? wanted->element : wanted;
    /* A conversion or a copy of a class would run code that is not seen. */
    if ((given->holds_pointers || is_aggregate(wanted)) &&
        (given->kind != wanted->kind || (!by_reference && wanted->kind != POINTER_TYPE)))
      return NULL;
    arguments[i] = by_reference ? call->arguments[i] : argument_value(in, call, i);
  }
  construction.self = allocate(in, &call->node->count, size_of(in, type));
  if (call->count)
    call_function(in, &construction);
  else
    construct_by_default(in, construction.self, type);
  return construction.self;
}

const struct value *make_unique(struct interpreter *in, const struct call *call) {
  const struct function *function = call->function;
  if (!function || !function->in_cplusplus_library || !function->result->owned ||
      strcmp(function->name, "make_unique") != 0)
    return NULL;
  const struct type *type = function->result->owned;
  if (type->kind == RECORD_TYPE)
    return make_object(in, call, type);
  if (type->kind != ARRAY_TYPE || type->holds_pointers || call->count != 1)
    return NULL;
  poly size = poly_multiply(number_of(call->arguments[0]), size_of(in, type->element));
  const struct value *memory = allocate(in, call->node, size);
  overwrite(in, memory, size);
  return memory;
}
