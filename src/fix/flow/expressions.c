/* Values and addresses of expressions. The value of an array or a class is its address. */
#include "fix/flow/interpreter.h"

static const struct value *evaluate_into(struct interpreter *in, const struct syntax *node,
                                         const struct value *destination);

static const struct value *evaluate_choice(struct interpreter *in, const struct syntax *node,
                                           bool wants_address) {
  evaluate(in, node->children[0]);
  struct path start = in->path, ends[2];
  const struct value *values[2] = {NULL, NULL};
  bool guarded = in->guarded;
  in->guarded = true;
  for (unsigned i = 0; i < 2; i++) {
    in->path = start;
    const struct syntax *branch = i + 1 < node->count ? node->children[i + 1] : NULL;
    if (branch)
      values[i] = wants_address ? address_of(in, branch) : evaluate(in, branch);
    ends[i] = in->path;
  }
  in->guarded = guarded;
  in->path = join_paths(in, ends[0], ends[1]);
  return node->name ? NULL : join_values(values[0], values[1]);
}

static const struct value *evaluate_unknown(struct interpreter *in, const struct syntax *node) {
  const char *reason = "is used by a lambda, or by an expression that is not followed";
  for (unsigned i = 0; i < node->count; i++) {
    const struct syntax *name = node->children[i];
    escape(in, name->kind == THIS_NODE ? in->frame->self : address_of(in, name), reason);
  }
  forget_escaped(in);
  return NULL;
}

/* Returns the address that is assigned to, and the expression's value. */
static const struct value *assign(struct interpreter *in, const struct syntax *node,
                                  const struct value **value) {
  const struct type *type = node->children[0]->type;
  *value = evaluate(in, node->children[1]);
  const struct value *address = address_of(in, node->children[0]);
  if (is_aggregate(type)) {
    copy_object(in, address, as_pointer(*value), type, false);
  } else if (node->kind == ASSIGN_NODE) {
    store(in, address, type, *value = with_own_symbol(in, node, *value));
  } else {
    const struct value *old = load(in, address, type);
    const struct value *changed = arithmetic(in, node->name, type, old, *value);
    store(in, address, type, changed);
    *value = node->number ? old : changed;
  }
  return address;
}

const struct value *address_of(struct interpreter *in, const struct syntax *node) {
  const struct value *value = NULL;
  switch (node->kind) {
  case VARIABLE_NODE:
    return address_of_variable(in, node->variable);
  case FUNCTION_NODE:
    object_for(in->flow, node->function)->function = node->function;
    return pointer_value(object_for(in->flow, node->function));
  case POINTEE_NODE:
    return as_pointer(evaluate(in, node->children[0]));
  case MEMBER_NODE: {
    struct value *member = copy_value(
        moved_by(as_pointer(evaluate(in, node->children[0])), poly_number(node->number)));
    if (node->type->kind == ARRAY_TYPE && node->type->size > node->type->element->size &&
        poly_is_number(member->number, &member->first))
      member->end = member->first + node->type->size;
    return member;
  }
  case CHOICE_NODE:
    if (node->name)
      break;
    return evaluate_choice(in, node, true);
  case ASSIGN_NODE:
  case MODIFY_NODE:
    if (node->number)
      break;
    return assign(in, node, &value);
  case COMMA_NODE:
    evaluate(in, node->children[0]);
    return address_of(in, node->children[1]);
  default:
    break;
  }
  value = evaluate(in, node);
  if (is_aggregate(node->type))
    return as_pointer(value);
  const struct value *address = temporary(in, &node->type);
  store(in, address, node->type, value);
  return address;
}

static const struct value *evaluate_cast(struct interpreter *in, const struct syntax *node) {
  const struct value *value = evaluate(in, node->children[0]);
  if (node->type->kind == POINTER_TYPE || is_aggregate(node->type))
    return as_pointer(value);
  if (node->type->kind == FOREIGN_TYPE ||
      (node->type->kind == INTEGER_TYPE && node->type->size > 1))
    escape(in, value, "has its address turned into something else");
  return NULL;
}

static const struct value *evaluate_call(struct interpreter *in, const struct syntax *node,
                                         const struct value *destination) {
  struct function *function = node->function;
  g_autofree const struct value **arguments = g_new0(const struct value *, node->count);
  bool constructs = function && function->is_constructor;
  struct call call = {node, function, .arguments = arguments, .count = node->count - 1};
  if (node->children[0])
    call.self = as_pointer(evaluate(in, node->children[0]));
  const struct function *known =
      function || !call.self || !call.self->count ? function : call.self->objects[0]->function;
  for (unsigned i = 0; i < call.count; i++) {
    const struct syntax *argument = node->children[i + 1];
    const struct source_variable *parameter =
        known && i < known->parameters->len ? known->parameters->pdata[i] : NULL;
    bool by_reference = parameter ? parameter->type->kind == REFERENCE_TYPE
                                  : !known && in->frame->function->is_cplusplus;
    arguments[i] = by_reference ? address_of(in, argument) : evaluate(in, argument);
    if (known && known->body)
      arguments[i] = with_own_symbol(in, argument, arguments[i]);
  }
  in->position = node->position.file ? node->position : in->position;
  if (constructs || is_aggregate(node->type))
    place_result(in, &call, destination);
  const struct value *made_unique = make_unique(in, &call),
                     *value = made_unique ? made_unique : call_function(in, &call);
  if (constructs)
    return is_aggregate(node->type) ? (destination ? destination : call.self)
                                    : load(in, call.self, node->type);
  return call.result ? call.result : value;
}

static unsigned index_of_field(const struct type *type, const char *name) {
  unsigned index = 0;
  while (type->fields && index < type->fields->len &&
         ((const struct member *)type->fields->pdata[index])->name != name)
    index++;
  return index;
}

static void initialize_from_list(struct interpreter *in, const struct value *address,
                                 const struct type *type, const struct syntax *list) {
  bool regular = !type->base;
  overwrite(in, address, size_of(in, type));
  if (type->kind == RECORD_TYPE)
    construct_by_default(in, address, type);
  unsigned next = 0;
  for (unsigned i = 0; i < list->count; i++, next++) {
    const struct syntax *item = list->children[i];
    const struct member *field = NULL;
    if (item->kind == INITIALIZE_NODE) {
      next = index_of_field(type, item->name);
      item = item->children[0];
    }
    if (type->fields && next < type->fields->len)
      field = type->fields->pdata[next];
    const struct type *part = field ? field->type : type->kind == ARRAY_TYPE ? type->element : NULL;
    /* Braces may be left out, and then the items do not match the parts. */
    regular &=
        part && (is_aggregate(part) ? item->type->kind == part->kind
                                    : !is_aggregate(item->type) || part->kind == POINTER_TYPE);
    if (regular && (field || type->holds_pointers))
      initialize(in,
                 moved_by(address, field ? poly_number(field->offset)
                                         : poly_multiply(poly_number(next), size_of(in, part))),
                 part, item);
    else if (type->holds_pointers)
      escape(in, join_values(evaluate(in, item), address), "is in a list that is not followed");
    else if (item->kind != NUMBER_NODE)
      evaluate(in, item);
  }
}

void initialize(struct interpreter *in, const struct value *address, const struct type *type,
                const struct syntax *initializer) {
  if (!initializer) {
    construct_by_default(in, address, type);
  } else if (type->kind == REFERENCE_TYPE) {
    store(in, address, type, address_of(in, initializer));
  } else if (!is_aggregate(type)) {
    store(in, address, type, with_own_symbol(in, initializer, evaluate(in, initializer)));
  } else {
    const struct value *made = evaluate_into(in, initializer, address);
    if (made != address)
      copy_object(in, address, as_pointer(made), type, false);
  }
}

static const struct value *evaluate_new(struct interpreter *in, const struct syntax *node) {
  const struct syntax *count = node->children[0], *initializer = node->children[1];
  const struct type *type = node->type->element;
  poly size =
      poly_multiply(count ? number_of(evaluate(in, count)) : poly_number(1), size_of(in, type));
  const struct value *memory = allocate(in, node, size);
  if (node->number && !type->holds_pointers)
    overwrite(in, memory, size);
  if (initializer && count && type->holds_pointers)
    escape(in, join_values(evaluate(in, initializer), memory), "is in an array of classes");
  else if (initializer)
    count ? (void)evaluate(in, initializer) : initialize(in, memory, type, initializer);
  return memory;
}

static const struct value *evaluate_list(struct interpreter *in, const struct syntax *node,
                                         const struct value *destination) {
  if (!is_aggregate(node->type)) {
    const struct value *value = node->count ? NULL : integer_value(poly_number(0));
    for (unsigned i = 0; i < node->count; i++) {
      const struct syntax *item = node->children[i];
      value = evaluate(in, item->kind == INITIALIZE_NODE ? item->children[0] : item);
      if (node->count > 1 || node->type->kind == FOREIGN_TYPE || node->type->kind == PLAIN_TYPE)
        escape(in, value, "is in a list that is not followed");
    }
    return node->count > 1 ? NULL : value;
  }
  destination = destination ? destination : temporary(in, node);
  initialize_from_list(in, destination, node->type, node);
  return destination;
}

/* A class that is made here is made in `destination`, unless that is NULL. */
static const struct value *evaluate_into(struct interpreter *in, const struct syntax *node,
                                         const struct value *destination) {
  const struct value *value = NULL;
  in->work++;
  switch (node->kind) {
  case NUMBER_NODE:
    return integer_value(node->name ? poly_constant(node->number, node->name)
                                    : poly_number(node->number));
  case THIS_NODE:
    return in->frame->self;
  case FUNCTION_NODE:
    return address_of(in, node);
  case VARIABLE_NODE:
  case MEMBER_NODE:
  case POINTEE_NODE:
    value = address_of(in, node);
    if (is_aggregate(node->type) || (value->count && value->objects[0]->function))
      return value;
    return load(in, value, node->type);
  case ADDRESS_NODE:
    return address_of(in, node->children[0]);
  case CAST_NODE:
    return evaluate_cast(in, node);
  case BINARY_NODE:
    value = evaluate(in, node->children[0]);
    return arithmetic(in, node->name, node->type, value, evaluate(in, node->children[1]));
  case COMMA_NODE:
    evaluate(in, node->children[0]);
    return evaluate(in, node->children[1]);
  case CHOICE_NODE:
    return evaluate_choice(in, node, false);
  case ASSIGN_NODE:
  case MODIFY_NODE:
    assign(in, node, &value);
    return value;
  case CALL_NODE:
    return evaluate_call(in, node, destination);
  case LIST_NODE:
    return evaluate_list(in, node, destination);
  case NEW_NODE:
    return evaluate_new(in, node);
  case DELETE_NODE:
    value = as_pointer(evaluate(in, node->children[0]));
    destroy(in, value, node->children[0]->type->element);
    release(in, value);
    return NULL;
  case LAMBDA_NODE:
    return make_lambda(in, node);
  case UNKNOWN_NODE:
    return evaluate_unknown(in, node);
  case THROW_NODE:
    escape(in, node->count ? evaluate(in, node->children[0]) : NULL, "is thrown");
    stop_path(in, THROW_STEP);
    return NULL;
  case OPAQUE_NODE:
    for (unsigned i = 0; i < node->count; i++)
      evaluate(in, node->children[i]);
    return NULL;
  default:
    in->run(in, node, in->guarded);
    return NULL;
  }
}

const struct value *evaluate(struct interpreter *in, const struct syntax *node) {
  return evaluate_into(in, node, NULL);
}
