/* Calls, whether the function is followed or belongs to a library. */
#include "fix/flow/interpreter.h"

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

static void charge_host_work(struct interpreter *in, struct function *function, size_t work) {
  work += GPOINTER_TO_SIZE(g_hash_table_lookup(in->host_work, function));
  g_hash_table_insert(in->host_work, function, GSIZE_TO_POINTER(work));
  if (work > MOST_HOST_WORK && !function->obstacle) {
    function->obstacle = "has too many chains of calls to follow";

    in->lessons++;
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
  size_t work = in->work, mappings = in->flow->mappings->len;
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
  if (in->work - work > COSTLY_CALL && in->flow->mappings->len == mappings)
    charge_host_work(in, function, in->work - work);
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
  struct call body = *call;
  body.self = captured_this(in, type->lambda);
  const struct value *result = follow_call(in, &body);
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
    in->position = function->obstacle_position.file ? function->obstacle_position : position;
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

void place_result(struct interpreter *in, struct call *call, const struct value *destination) {
  const struct type *type = call->node->type;
  const struct value *made = destination ? destination : temporary(in, &call->node->function);
  if (type->irregular || (!destination && type->destructor)) {
    escape(in, made, "is in a class whose layout or lifetime is not followed");
    abandon_type(in, type, "is used by a class whose layout or lifetime is not followed");
  }
  if (!call->function || !call->function->is_constructor)
    call->result = made;
  else if (type->kind == ARRAY_TYPE && call->function->owner->kind != ARRAY_TYPE)
    call->self = moved_by(made, poly_unknown());
  else
    call->self = made;
}
