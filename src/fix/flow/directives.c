/* OpenMP directives: what each maps, and which accesses of kernels go through which mapping. */
#include "fix/flow/interpreter.h"

static void block_reachable(struct interpreter *in, const struct value *pointer,
                            const char *reason) {
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  find_reachable(in, pointer, objects);
  FOR_EACH(struct object, object, objects) {
    block_object(object, reason, in->position);
  }
}

static struct map_item *mapping_new(struct interpreter *in, const struct syntax *base) {
  struct map_item *mapping = g_new(struct map_item, 1);
  *mapping = (struct map_item){in->visit,
                               .base = base,
                               .to = true,
                               .from = true,
                               .pointer = as_pointer(evaluate(in, base)),
                               .element = base->type->element,
                               .accesses = g_ptr_array_new()};
  mapping->name = base->variable ? base->variable->name : NULL;
  mapping->element_size = size_of(in, mapping->element);
  poly start = mapping->pointer->number;
  bool whole = base->type->kind == ARRAY_TYPE;
  mapping->section =
      (struct range){start, poly_add(start, whole ? size_of(in, base->type) : poly_unknown())};
  return mapping;
}

static const char *obstacle_of(const struct map_item *mapping) {
  const struct pragma_item *item = mapping->item;
  const struct type *row = mapping->element;
  g_autofree char *rest = item ? text_at(item->rest) : NULL;
  if (row->holds_pointers)
    return "holds pointers";
  if (mapping->pointer->end ||
      (mapping->base->kind == MEMBER_NODE && mapping->base->type->kind == ARRAY_TYPE))
    return "is a part of a struct";
  if (mapping->pointer->maybe_foreign)
    return "shares a clause with memory that is not followed";
  if (item && item->clause->has_modifiers)
    return "has a map clause with a modifier";
  if (item && *rest &&
      (row->kind != ARRAY_TYPE || !text_matches("^(\\[ ?0? ?:[^][:]*\\] ?)+$", rest)))
    return "has a section of several dimensions that is not followed";
  return poly_equal(mapping->section.start, mapping->section.end) ? "has an empty section" : NULL;
}

static void read_item(struct interpreter *in, const struct pragma_item *item,
                      struct syntax *const *parts, GPtrArray *mappings) {
  const struct syntax *base = parts[0];
  const struct pragma *pragma = in->visit->node->pragma;
  bool is_array = base->type->element && (item->is_section || base->type->kind == ARRAY_TYPE);
  if (pragma->kind == STANDALONE_PRAGMA) {
    block_reachable(in, is_array ? evaluate(in, base) : address_of(in, base),
                    "is already managed by a directive");
  } else if (strstr(item->clause->name, "_device_")) {
    block_reachable(in, evaluate(in, base), "has its device address used");
  } else if (!item->clause->is_map) {
    if (is_array)
      block_objects(evaluate(in, base), "is private, or in a reduction,", in->position);
  } else if (!is_array) {
    const struct value *address = address_of(in, base);
    if (in->flow->program->has_mappers || base->type->kind == POINTER_TYPE)
      block_reachable(in, address, "is mapped by way of a pointer or a struct");
    block_objects(address, "is mapped one element or member at a time", in->position);
  } else {
    struct map_item *mapping = mapping_new(in, base);
    mapping->item = item;
    mapping->name = text_at(item->base);
    mapping->length = parts[2];
    mapping->to = item->clause->to;
    mapping->from = item->clause->from;
    struct range *section = &mapping->section;
    if (parts[1])
      section->start = poly_add(
          section->start, poly_multiply(number_of(evaluate(in, parts[1])), mapping->element_size));
    if (parts[2])
      section->end = poly_add(
          section->start, poly_multiply(number_of(evaluate(in, parts[2])), mapping->element_size));
    g_ptr_array_add(mappings, mapping);
  }
}

static bool is_in_scope(const struct interpreter *in, const struct source_variable *variable) {
  for (const struct scope *scope = in->scope; scope; scope = scope->next)
    if (scope->variable == variable)
      return true;
  return variable->is_global;
}

static bool is_named(GPtrArray *mappings, const struct source_variable *variable) {
  FOR_EACH(const struct map_item, mapping, mappings) {
    if (mapping->base->variable == variable)
      return true;
  }
  return false;
}

/* A kernel maps whole each array that it mentions, and looks up each pointer. */
static void read_implicit(struct interpreter *in, const struct syntax *node, GPtrArray *mappings) {
  const struct source_variable *variable =
      node && node->kind == VARIABLE_NODE ? node->variable : NULL;
  if (variable && is_in_scope(in, variable) && !is_named(mappings, variable)) {
    if (variable->type->kind == ARRAY_TYPE && !pragma_clause(in->visit->node->pragma, "defaultmap"))
      g_ptr_array_add(mappings, mapping_new(in, node));
    const struct value *pointer =
        variable->type->kind == POINTER_TYPE ? evaluate(in, node) : null_pointer();
    FOR_EACH(struct map_item, mapping, mappings) {
      mapping->is_aliased |= may_alias(mapping->pointer, pointer);
    }
  }
  for (unsigned i = 0; node && i < node->count; i++)
    read_implicit(in, node->children[i], mappings);
}

/* Whether every object that a pointer may point to is sure to be mapped by one of `mappings`. */
static bool is_covered(const struct value *pointer, GPtrArray *mappings) {
  for (unsigned i = 0; i < pointer->count; i++) {
    bool found = false;
    FOR_EACH(const struct map_item, mapping, mappings) {
      found |= only_object(mapping->pointer) == pointer->objects[i] ||
               same_object(mapping->pointer, pointer);
    }
    if (!found)
      return false;
  }
  return true;
}

static const char *obstacle_of_directive(const struct interpreter *in,
                                         const struct pragma *pragma) {
  if (pragma_clause(pragma, "nowait"))
    return "is mapped by a directive with `nowait`";
  if (pragma_clause(pragma, "if") || pragma_clause(pragma, "device"))
    return "is mapped by a directive with an `if` or a `device` clause";
  return in->among_threads ? "is mapped by several threads or by a task" : NULL;
}

static void check_mappings(struct interpreter *in, GPtrArray *mappings) {
  FOR_EACH(struct map_item, mapping, mappings) {
    const char *obstacle = obstacle_of_directive(in, in->visit->node->pragma);
    if (obstacle || (obstacle = obstacle_of(mapping)))
      block_objects(mapping->pointer, obstacle, in->position);
    if (mapping->element->holds_pointers && in->flow->program->has_mappers)
      block_reachable(in, mapping->pointer, "may be mapped by a mapper");
    mapping->is_enclosed = mapping->pointer->count && is_covered(mapping->pointer, in->enclosing);
    FOR_EACH(const struct map_item, outer, in->enclosing) {
      if (!mapping->is_enclosed && may_alias(outer->pointer, mapping->pointer))
        block_objects(mapping->pointer, "may or may not be on the device already", in->position);
    }
    FOR_EACH(const struct map_item, other, mappings) {
      mapping->is_aliased |= other != mapping && may_alias(other->pointer, mapping->pointer);
    }
  }
}

/* Gives each access within the directive to its mappings. */
static void attribute_accesses(struct interpreter *in, GPtrArray *mappings, bool is_kernel,
                               unsigned first) {
  const char *obstacle = obstacle_of_directive(in, in->visit->node->pragma);
  for (unsigned i = first; i < in->flow->steps->len; i++) {
    struct flow_step *step = in->flow->steps->pdata[i];
    if (!step->pointer)
      continue;
    bool certain = false;
    FOR_EACH(const struct map_item, mapping, mappings) {
      certain |= same_object(mapping->pointer, step->pointer) && mapping->pointer->count > 1;
    }
    FOR_EACH(struct map_item, mapping, mappings) {
      if (!may_alias(mapping->pointer, step->pointer))
        continue;
      if (!step->on_device)
        block_objects(mapping->pointer, "is already managed by a directive",
                      in->visit->node->position);
      else if (!certain || same_object(mapping->pointer, step->pointer))
        g_ptr_array_add(mapping->accesses, step);
    }
    if (is_kernel && (obstacle || !is_covered(step->pointer, in->enclosing)))
      block_objects(step->pointer, obstacle ? obstacle : "is used by a kernel that does not map it",
                    step->position);
  }
}

void run_directive(struct interpreter *in, const struct syntax *node) {
  const struct pragma *pragma = node->pragma;
  bool is_kernel = pragma->kind == KERNEL_PRAGMA, on_device = in->on_device,
       among_threads = in->among_threads;
  g_autoptr(GPtrArray) mappings = g_ptr_array_new();
  for (unsigned i = 0; 3 * i + 3 < node->count; i++)
    read_item(in, pragma->items->pdata[i], node->children + 1 + (size_t)3 * i, mappings);
  if (is_kernel)
    read_implicit(in, node->children[0], mappings);
  check_mappings(in, mappings);
  g_ptr_array_extend(in->flow->mappings, mappings, NULL, NULL);
  unsigned enclosing = in->enclosing->len, first = in->flow->steps->len;
  g_ptr_array_extend(in->enclosing, mappings, NULL, NULL);

  in->on_device |= is_kernel;
  in->among_threads |= pragma->kind == THREADS_PRAGMA || pragma->kind == WORKSHARING_PRAGMA;
  if (pragma->kind == DATA_REGION_PRAGMA || pragma->kind == STANDALONE_PRAGMA)
    in->run(in, node->children[0], false);
  else
    run_concurrently(in, node);
  in->on_device = on_device;
  in->among_threads = among_threads;

  if (pragma_offloads(pragma))
    attribute_accesses(in, mappings, is_kernel, first);
  g_ptr_array_set_size(in->enclosing, (int)enclosing);
}
