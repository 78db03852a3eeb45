/* Calls, jumps, and the lives of variables. */
#include "fix/flow/interpreter.h"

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

static void bind_parameters(struct interpreter *in, const struct call *call) {
  for (unsigned i = 0; i < MAX(call->count, call->function->parameters->len); i++) {
    const struct value *argument = i < call->count ? call->arguments[i] : NULL;
    if (i >= call->function->parameters->len) {
      escape(in, argument, "is passed to a function with a variable number of arguments");
      continue;
    }
    const struct source_variable *parameter = call->function->parameters->pdata[i];
    declare(in, parameter);
    const struct value *address = address_of_variable(in, parameter);
    if (is_aggregate(parameter->type))
      copy_object(in, address, as_pointer(argument), parameter->type, false);
    else
      store(in, address, parameter->type, argument);
  }
}

static const struct value *follow_call(struct interpreter *in, const struct call *call) {
  struct function *function = call->function;
  GHashTable **contexts = (GHashTable **)kept_for(in, call->node);
  if (!*contexts)
    *contexts = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(*contexts, function))
    g_hash_table_insert(*contexts, function, g_hash_table_new(NULL, NULL));
  g_autoptr(GArray) jumps = g_array_new(false, false, sizeof(struct jump));
  struct frame frame = {
      in->frame, function, call->self, call->result, g_hash_table_lookup(*contexts, function),
      jumps};
  const struct scope *scope = in->scope;
  struct position position = in->position;
  in->frame = &frame;
  in->scope = NULL;
  bind_parameters(in, call);
  if (function->prologue)
    in->run(in, function->prologue, in->guarded);
  in->run(in, function->body, in->guarded);
  const struct value *value = land_jumps(in, function, 0);
  if (function->result->is_lambda)
    escape(in, value, "is used by a lambda that outlives its function");
  leave_scope(in, NULL);
  in->frame = frame.caller;
  in->scope = scope;
  in->position = position;
  return call->result ? call->result : value;
}

static const struct value *call_lambda(struct interpreter *in, const struct call *call) {
  const struct type *type = call->function->owner;
  if (!may_follow_lambda(in, type))
    return call_unknown(in, call);
  const struct store *outside = enter_lambda(in, type->lambda);
  const struct value *result = follow_call(in, call);
  leave_lambda(in, type->lambda, outside);
  return result;
}

static const char *why_not_followed(const struct interpreter *in, const struct function *function) {
  for (const struct frame *frame = in->frame; frame; frame = frame->caller)
    if (frame->function == function)
      return "calls itself";
  return function->obstacle;
}

/* A constructor or an assignment that the compiler writes. */
static const struct value *call_generated(struct interpreter *in, const struct call *call) {
  const struct function *function = call->function;
  const struct source_variable *other =
      function->parameters->len ? function->parameters->pdata[0] : NULL;
  if (function->is_constructor && !other) {
    construct_by_default(in, call->self, function->owner);
    return call->self;
  }
  if (!call->count || !other ||
      (!function->is_constructor && strcmp(function->name, "operator=") != 0))
    return call_unknown(in, call);
  const struct value *from = as_pointer(call->arguments[0]);
  bool moves = other->type->is_temporary_reference;
  copy_object(in, call->self, from, function->owner, !moves || function->owner->copies_itself);
  return call->self;
}

static const struct value *call_directly(struct interpreter *in, const struct call *call) {
  struct function *function = call->function;
  const struct value *result = NULL;
  const char *obstacle = function->body ? why_not_followed(in, function) : NULL;
  if (obstacle) {
    const char *reason = g_strdup_printf("is used by %s, which %s", function->name, obstacle);
    struct position position = in->position;
    in->position = function->obstacle ? function->obstacle_position : position;
    abandon_function(in, function, reason);
    escape(in, call->self, reason);
    for (unsigned i = 0; i < call->count; i++)
      escape(in, call->arguments[i], reason);
    in->position = position;
    result = call_unknown(in, call);
  } else if (function->body && function->owner && function->owner->is_lambda) {
    result = call_lambda(in, call);
  } else if (function->body) {
    result = follow_call(in, call);
  } else if (function->in_cplusplus_library) {
    result = call_cplusplus_library(in, call);
  } else {
    result = function->is_generated && function->owner ? call_generated(in, call)
                                                       : call_c_library(in, call);
  }
  if (function->never_returns)
    stop_path(in, EXIT_STEP);
  return result;
}

const struct value *call_function(struct interpreter *in, const struct call *call) {
  g_autoptr(GPtrArray) candidates = g_ptr_array_new();
  struct call one = *call;
  bool unknown = false;
  if (call->function) {
    if (call->function->body || !call->function->overriders->len)
      g_ptr_array_add(candidates, call->function);
    g_ptr_array_extend(candidates, call->function->overriders, NULL, NULL);
    for (unsigned i = 0; call->function->is_virtual && call->self && i < call->self->count; i++)
      unknown |= call->self->objects[i]->escaped;
    unknown |= call->function->is_virtual && call->self && call->self->maybe_foreign;
  } else {
    for (unsigned i = 0; i < call->self->count; i++)
      if (call->self->objects[i]->function)
        g_ptr_array_add(candidates, call->self->objects[i]->function);
    unknown = call->self->maybe_foreign || !candidates->len;
    one.self = NULL;
  }
  const struct value *result = unknown ? call_unknown(in, &one) : NULL;
  struct path start = in->path, end = unknown ? in->path : (struct path){in->path.store};
  bool guarded = in->guarded, first = !unknown;
  in->guarded |= unknown || candidates->len > 1;
  FOR_EACH(struct function, function, candidates) {
    in->path = start;
    one.function = function;
    const struct value *value = call_directly(in, &one);
    result = first ? value : join_values(result, value);
    end = join_paths(in, end, in->path);
    first = false;
  }
  in->guarded = guarded;
  in->path = end;
  return result;
}

static void call_member(struct interpreter *in, const struct value *address,
                        struct function *function) {
  /* The call has no node, so the function stands for one. */
  void **kept = kept_for(in, function);
  if (!*kept)
    *kept = g_memdup2(&(struct syntax){CALL_NODE, in->position, function->result},
                      sizeof(struct syntax));
  call_function(in, &(struct call){*kept, function, address});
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

void destroy(struct interpreter *in, const struct value *address, const struct type *type) {
  if (type->kind == VECTOR_TYPE ||
      (type->kind == HANDLE_TYPE && strstr(type->spelling, "unique_ptr"))) {
    destroy_owner(in, address, type);
  } else if (type->kind == ARRAY_TYPE && is_aggregate(type->element)) {
    destroy(in, moved_by(address, poly_unknown()), type->element);
  } else if (type->kind == RECORD_TYPE) {
    if (type->destructor)
      call_member(in, address, type->destructor);
    FOR_EACH(const struct member, field, type->fields) {
      destroy(in, moved_by(address, poly_number(field->offset)), field->type);
    }
    if (type->base)
      destroy(in, address, type->base);
  }
}
