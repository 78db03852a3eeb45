/* Records the control flow graph, and finds objects by their names. */
#include "fix/flow/interpreter.h"

struct flow_step *add_step(struct interpreter *in, enum flow_step_kind kind,
                           const struct value *pointer, poly size) {
  struct flow_step *step = g_new(struct flow_step, 1);
  *step = (struct flow_step){kind,      in->flow->steps->len, {in->path.step},
                             in->visit, in->position,         pointer,
                             size,      in->guarded,          in->on_device};
  g_ptr_array_add(in->flow->steps, step);
  if (in->path.step)
    in->path.step = step;
  if (in->in_handler && (kind == READ_STEP || kind == WRITE_STEP))
    block_objects(pointer, "is used where an exception is caught", in->position);
  return step;
}

void stop_path(struct interpreter *in, enum flow_step_kind kind) {
  if (!in->path.out_of_memory)
    add_step(in, kind, NULL, NULL);
  in->path.step = NULL;
}

struct path join_paths(struct interpreter *in, struct path a, struct path b) {
  if (!a.step || !b.step)
    return a.step ? a : b;
  struct path here = in->path;
  in->path = a;
  struct flow_step *step = add_step(in, PLAIN_STEP, NULL, NULL);
  step->previous[1] = b.step;
  in->path = here;
  if (a.out_of_memory != b.out_of_memory)
    return (struct path){a.out_of_memory ? b.store : a.store, step};
  return (struct path){store_join(a.store, b.store), step, a.out_of_memory};
}

void **kept_for(struct interpreter *in, const void *node) {
  void **place = g_hash_table_lookup(in->frame->context, node);
  if (!place)
    g_hash_table_insert(in->frame->context, (void *)node, place = g_new0(void *, 1));
  return place;
}

struct object *object_for(const struct flow *flow, const void *variable_or_function) {
  struct object *object = g_hash_table_lookup(flow->objects, variable_or_function);
  if (!object)
    g_hash_table_insert(flow->objects, (void *)variable_or_function, object = object_new());
  return object;
}

const struct value *address_of_variable(struct interpreter *in,
                                        const struct source_variable *variable) {
  struct object *object = object_for(in->flow, variable);
  if (!object->variable && variable->is_static && (!variable->is_defined || variable->on_device)) {
    object->escaped = object->has_device_copy = true;
    g_ptr_array_add(in->escaped, object);
    block_object(object,
                 variable->on_device ? "has a `declare target` or a copy for each thread"
                                     : "is defined outside the audit build",
                 variable->position);
  }
  object->variable = variable;
  return pointer_value(object);
}

const struct source_variable *find_variable(const struct program *program,
                                            const struct scope *scope, const char *name) {
  for (; scope; scope = scope->next)
    if (strcmp(scope->variable->name, name) == 0)
      return scope->variable;
  FOR_EACH(const struct syntax, declaration, program->globals) {
    if (strcmp(declaration->variable->name, name) == 0)
      return declaration->variable;
  }
  return NULL;
}

poly size_at(const struct flow *flow, struct moment moment, const struct type *type) {
  if (type->size > 0)
    return poly_number(type->size);
  if (!type->length)
    return poly_unknown();
  const struct source_variable *variable = find_variable(flow->program, moment.scope, type->length);
  poly length =
      variable ? store_load(moment.store, pointer_value(object_for(flow, variable)), false)->number
      : text_matches("^\\d+$", type->length) ? poly_number(g_ascii_strtoll(type->length, NULL, 10))
                                             : poly_unknown();
  return poly_multiply(length, size_at(flow, moment, type->element));
}

void jump_to(struct interpreter *in, const void *target, const struct value *value) {
  const struct jump jump = {target, in->path, value};
  if (in->path.step)
    g_array_append_val(in->frame->jumps, jump);
  in->path.step = NULL;
}

const struct value *land_jumps(struct interpreter *in, const void *target, unsigned first) {
  const struct value *value = NULL;
  bool any = false;
  for (unsigned i = first; i < in->frame->jumps->len; i++) {
    const struct jump jump = g_array_index(in->frame->jumps, struct jump, i);
    if (jump.target != target)
      continue;
    in->path = join_paths(in, in->path, jump.path);
    if (!any || !jump.path.out_of_memory)
      value = any ? join_values(value, jump.value) : jump.value;
    any |= !jump.path.out_of_memory;
  }
  return value;
}
