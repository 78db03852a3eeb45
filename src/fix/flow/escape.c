/* An object escapes when code that is not followed can reach it. Such an array is left alone. */
#include "fix/flow/interpreter.h"

void find_reachable(const struct interpreter *in, const struct value *pointer, GPtrArray *objects) {
  for (unsigned i = 0; pointer && i < pointer->count; i++) {
    struct object *object = pointer->objects[i];
    if (g_ptr_array_find(objects, object, NULL))
      continue;
    g_ptr_array_add(objects, object);
    FOR_EACH(const struct memory_cell, cell, object->cells) {
      find_reachable(in, store_get(in->path.store, cell), objects);
    }
  }
}

void block_reachable(struct interpreter *in, const struct value *pointer, const char *reason) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  find_reachable(in, pointer, objects);
  FOR_EACH(struct object, object, objects) {
    block_object(object, reason, in->position);
  }
}

void escape(struct interpreter *in, const struct value *pointer, const char *reason) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  find_reachable(in, pointer, objects);
  FOR_EACH(struct object, object, objects) {
    if (object->escaped)
      continue;
    object->escaped = true;
    in->lessons++;
    g_ptr_array_add(in->escaped, object);
    block_object(object, reason, in->position);
    if (object->function)
      abandon_function(in, object->function, "is used by a function whose address is passed on");
  }
}

/* A library that was written without the program knows none of its names. */
static bool may_name_globals(const struct function *function) {
  return !function->body && !function->system_header && !function->owner &&
         !text_matches("^(P?MPI_|H5|fftw[fl]?_|nc_|gsl_|cblas_|LAPACKE_)", function->name);
}

void expose_globals(struct interpreter *in, const struct function *function, const char *reason) {
  const struct program *program = in->flow->program;
  for (unsigned i = 0; (!function || may_name_globals(function)) && i < program->globals->len;
       i++) {
    const struct source_variable *variable =
        ((const struct syntax *)program->globals->pdata[i])->variable;
    if ((variable->is_exported || program->exports_functions) && !variable->type->is_const)
      escape(in, address_of_variable(in, variable), reason);
  }
}

void abandon_type(struct interpreter *in, const struct type *type, const char *reason) {
  while (type->element)
    type = type->element;
  if (type->kind != RECORD_TYPE || !g_hash_table_add(in->flow->unfollowed, (void *)type))
    return;
  if (type->destructor)
    abandon_function(in, type->destructor, reason);
  if (type->base)
    abandon_type(in, type->base, reason);
  FOR_EACH(struct function, member, type->special_members) {
    abandon_function(in, member, reason);
  }
  FOR_EACH(const struct member, field, type->fields) {
    abandon_type(in, field->type, reason);
  }
}

static void abandon_code(struct interpreter *in, const struct syntax *node, const char *reason) {
  if (!node)
    return;
  if (node->variable && node->variable->is_static)
    escape(in, address_of_variable(in, node->variable), reason);
  if (node->variable && node->kind == DECLARATION_NODE && node->variable->type->kind == RECORD_TYPE)
    abandon_type(in, node->variable->type, reason);
  if (node->function)
    abandon_function(in, node->function, reason);
  for (unsigned i = 0; i < node->count; i++)
    abandon_code(in, node->children[i], reason);
}

void abandon_function(struct interpreter *in, struct function *function, const char *reason) {
  if (!g_hash_table_add(in->flow->unfollowed, function))
    return;
  if (function->obstacle_position.file)
    g_array_append_vals(
        in->flow->obstacles,
        &(struct obstacle){g_strdup_printf("%s %s", function->name, function->obstacle),
                           function->obstacle_position},
        1);
  expose_globals(in, function, reason);
  /* A macro's directive may name any variable. */
  FOR_EACH(const struct syntax, declaration, in->flow->program->globals) {
    if (function->obstacle && strstr(function->obstacle, "macro"))
      escape(in, address_of_variable(in, declaration->variable), reason);
  }
  abandon_code(in, function->prologue, reason);
  abandon_code(in, function->body, reason);
  FOR_EACH(struct function, overrider, function->overriders) {
    abandon_function(in, overrider, reason);
  }
}
