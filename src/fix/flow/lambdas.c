/* A lambda's value points to all that it mentions, so those escape with it. Its body names the
 * variables around it, which get the values that it copied for as long as it runs. */
#include "fix/flow/interpreter.h"

static const struct memory_cell *cell_of_variable(struct interpreter *in,
                                                  const struct syntax *name) {
  return cell_of(object_for(in->flow, name->variable), 0, name->type->holds_pointers);
}

static const struct memory_cell *cell_of_copy(struct interpreter *in, const struct syntax *lambda,
                                              unsigned index) {
  return cell_of(object_for(in->flow, lambda), index,
                 lambda->children[index]->type->holds_pointers);
}

const struct value *make_lambda(struct interpreter *in, const struct syntax *lambda) {
  const struct value *value = pointer_value(object_for(in->flow, lambda));
  for (unsigned i = 0; i < lambda->count; i++) {
    const struct syntax *name = lambda->children[i];
    if (name->kind == THIS_NODE) {
      set_cell(in, cell_of_copy(in, lambda, i), as_pointer(in->frame->self));
      value = join_values(value, in->frame->self);
      continue;
    }
    if (name->number)
      set_cell(in, cell_of_copy(in, lambda, i),
               store_get(in->path.store, cell_of_variable(in, name)));
    if (name->function)
      object_for(in->flow, name->function)->function = name->function;
    value = join_values(value, name->function ? pointer_value(object_for(in->flow, name->function))
                                              : address_of_variable(in, name->variable));
  }
  if (object_for(in->flow, lambda)->escaped)
    escape(in, value, "is used by a lambda that is passed on");
  return value;
}

bool may_follow_lambda(const struct interpreter *in, const struct type *type) {
  return type->lambda && !object_for(in->flow, type->lambda)->escaped;
}

const struct value *captured_this(struct interpreter *in, const struct syntax *lambda) {
  for (unsigned i = 0; i < lambda->count; i++)
    if (lambda->children[i]->kind == THIS_NODE)
      return store_get(in->path.store, cell_of_copy(in, lambda, i));
  return NULL;
}

const struct store *enter_lambda(struct interpreter *in, const struct syntax *lambda) {
  const struct store *outside = in->path.store;
  for (unsigned i = 0; i < lambda->count; i++)
    if (lambda->children[i]->number)
      set_cell(in, cell_of_variable(in, lambda->children[i]),
               store_get(outside, cell_of_copy(in, lambda, i)));
  return outside;
}

void leave_lambda(struct interpreter *in, const struct syntax *lambda,
                  const struct store *outside) {
  for (unsigned i = 0; i < lambda->count; i++) {
    if (!lambda->children[i]->number)
      continue;
    const struct memory_cell *cell = cell_of_variable(in, lambda->children[i]);
    set_cell(in, cell, store_get(outside, cell));
  }
}
