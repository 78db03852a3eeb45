/* Default constructors, destructors, and the scopes of variables. */
#include "fix/flow/interpreter.h"

static void call_member(struct interpreter *in, const struct value *address,
                        struct function *function) {
  /* The call has no node, so the function stands for one. */
  void **kept = kept_for(in, function);
  if (!*kept)
    *kept = g_memdup2(&(struct syntax){CALL_NODE, in->position, function->result},
                      sizeof(struct syntax));
  in->call(in, &(struct call){*kept, function, address});
}

void construct_by_default(struct interpreter *in, const struct value *address,
                          const struct type *type) {
  if (type->irregular)
    escape(in, address, "is in a class whose layout is not followed");
  if (type->kind == VECTOR_TYPE) {
    construct_vector(in, address, type, poly_number(0));
  } else if (type->kind == ARRAY_TYPE &&
             (type->element->kind == RECORD_TYPE || is_aggregate(type->element))) {
    construct_by_default(in, moved_by(address, poly_unknown()), type->element);
  } else if (type->default_constructor) {
    call_member(in, address, type->default_constructor);
  } else if (type->kind == RECORD_TYPE) {
    if (type->base)
      construct_by_default(in, address, type->base);
    const struct value *self = in->frame->self;
    in->frame->self = address;
    FOR_EACH(const struct member, field, type->fields) {
      in->initialize(in, moved_by(address, poly_number(field->offset)), field->type,
                     field->initializer);
    }
    in->frame->self = self;
  }
}

/* Whether a type holds a std::unique_ptr to a class, as the nodes of a list do without end. */
static bool owns_objects(const struct type *type) {
  bool owns = (type->owned && type->owned->holds_pointers) ||
              (type->base && owns_objects(type->base)) ||
              (type->kind == ARRAY_TYPE && owns_objects(type->element));
  for (unsigned i = 0; type->fields && i < type->fields->len; i++)
    owns |= owns_objects(((const struct member *)type->fields->pdata[i])->type);
  return owns;
}

/* A vector or a std::unique_ptr. What was moved to a function's result lives on. */
static void destroy_owner(struct interpreter *in, const struct value *address,
                          const struct type *type) {
  const struct value *memory = store_load(in->path.store, address, true);
  if (!memory->count)
    return;
  if (type->kind == HANDLE_TYPE && (!type->owned || owns_objects(type->owned)))
    escape(in, memory, "is owned by a std::unique_ptr whose deleter is not followed");
  else if (type->owned)
    destroy(in, memory, type->owned);
  add_step(in, MOVE_STEP, memory, NULL);
  if (type->kind == VECTOR_TYPE && address->count && address->objects[0]->variable &&
      address->objects[0]->variable->type == type)
    release(in, memory);
}

static bool is_variable(const struct value *address) {
  return only_object(address) && address->objects[0]->variable;
}

/* The object may be of a derived class that has a destructor of its own. */
static void call_overriders(struct interpreter *in, const struct value *address,
                            const struct function *destructor) {
  FOR_EACH(struct function, overrider, destructor->overriders) {
    struct path skipped = in->path;
    bool guarded = in->guarded;
    in->guarded = true;
    if (overrider->body)
      call_member(in, address, overrider);
    in->guarded = guarded;
    in->path = join_paths(in, in->path, skipped);
  }
}

void destroy(struct interpreter *in, const struct value *address, const struct type *type) {
  if (type->kind == VECTOR_TYPE ||
      (type->kind == HANDLE_TYPE && strstr(type->spelling, "unique_ptr"))) {
    destroy_owner(in, address, type);
  } else if (type->kind == ARRAY_TYPE && is_aggregate(type->element)) {
    destroy(in, moved_by(address, poly_unknown()), type->element);
  } else if (type->kind == RECORD_TYPE) {
    if (type->destructor)
      call_member(in, address, type->destructor);
    else if (type->virtual_destructor && !is_variable(address))
      call_overriders(in, address, type->virtual_destructor);
    FOR_EACH(const struct member, field, type->fields) {
      destroy(in, moved_by(address, poly_number(field->offset)), field->type);
    }
    if (type->base)
      destroy(in, address, type->base);
  }
}

void declare(struct interpreter *in, const struct source_variable *variable) {
  in->scope = g_memdup2(&(struct scope){variable, in->scope}, sizeof *in->scope);
}

void leave_scope(struct interpreter *in, const struct scope *outer) {
  for (const struct scope *scope = in->scope; scope && scope != outer; scope = scope->next) {
    if (scope->variable->is_static || !in->path.step)
      continue;
    const struct value *address = address_of_variable(in, scope->variable);
    destroy(in, address, scope->variable->type);
    FOR_EACH(const struct memory_cell, cell, address->objects[0]->cells) {
      in->path.store = store_set(in->path.store, cell, cell->initial);
    }
  }
}
