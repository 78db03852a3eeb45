/* OpenMP directives: which mappings can be planned, and which accesses go through each. */
#include "fix/flow/interpreter.h"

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
  if (pragma->expansion)
    return used_by_macro;
  return in->among_threads ? "is mapped by several threads or by a task" : NULL;
}

static bool ends_before(struct range a, struct range b) {
  return poly_at_most(a.end, b.start, poly_subtract(a.end, a.start));
}

static bool may_overlap(const struct map_item *a, const struct map_item *b) {
  return may_alias(a->pointer, b->pointer) && !ends_before(a->section, b->section) &&
         !ends_before(b->section, a->section);
}

static void check_mappings(struct interpreter *in, GPtrArray *mappings) {
  FOR_EACH(struct map_item, mapping, mappings) {
    const char *obstacle = obstacle_of_directive(in, in->visit->node->pragma);
    if (obstacle || (obstacle = obstacle_of(mapping)))
      block_objects(mapping->pointer, obstacle, in->position);
    if (mapping->element->holds_pointers && in->flow->program->has_mappers)
      block_reachable(in, mapping->pointer, "may be mapped by a mapper");
    mapping->is_enclosed = mapping->pointer->count && is_covered(mapping->pointer, in->enclosing);
    FOR_EACH(struct map_item, outer, in->enclosing) {
      outer->is_mapped_again |= may_alias(outer->pointer, mapping->pointer);
      if (!mapping->is_enclosed && may_alias(outer->pointer, mapping->pointer))
        block_objects(mapping->pointer, maybe_present, in->position);
    }
    FOR_EACH(const struct map_item, other, mappings) {
      mapping->is_aliased |= other != mapping && may_overlap(mapping, other);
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
    bool certain = false, named = false;
    FOR_EACH(const struct map_item, mapping, mappings) {
      named |= is_kernel && step->pointer->base && mapping->base->variable == step->pointer->base;
      certain |= same_object(mapping->pointer, step->pointer) && mapping->pointer->count > 1;
    }
    FOR_EACH(struct map_item, mapping, mappings) {
      if (!may_alias(mapping->pointer, step->pointer))
        continue;
      if (!step->on_device)
        block_objects(mapping->pointer, already_managed, in->visit->node->position);
      else if (named ? mapping->base->variable == step->pointer->base
                     : !certain || same_object(mapping->pointer, step->pointer))
        g_ptr_array_add(mapping->accesses, step);
    }
    if (is_kernel && (obstacle || !is_covered(step->pointer, in->enclosing)))
      block_objects(step->pointer, obstacle ? obstacle : "is used by a kernel that does not map it",
                    step->position);
  }
}

/* Marks each pointer that a kernel maps, so that its accesses are told from those of its aliases.
 */
static void mark_bases(struct interpreter *in, GPtrArray *mappings, bool marked) {
  FOR_EACH(const struct map_item, mapping, mappings) {
    if (mapping->base->kind != VARIABLE_NODE || mapping->base->type->kind != POINTER_TYPE)
      continue;
    struct value *pointer = copy_value(mapping->pointer);
    pointer->base = marked ? mapping->base->variable : NULL;
    set_cell(in, cell_of(object_for(in->flow, mapping->base->variable), 0, true), pointer);
  }
}

void run_directive(struct interpreter *in, const struct syntax *node) {
  const struct pragma *pragma = node->pragma;
  bool is_kernel = pragma->kind == KERNEL_PRAGMA, on_device = in->on_device,
       among_threads = in->among_threads;
  g_autoptr(GPtrArray) mappings = g_ptr_array_new();
  read_clauses(in, node, mappings);
  check_mappings(in, mappings);
  g_ptr_array_extend(in->flow->mappings, mappings, NULL, NULL);
  unsigned enclosing = in->enclosing->len, first = in->flow->steps->len;
  g_ptr_array_extend(in->enclosing, mappings, NULL, NULL);

  if (is_kernel)
    mark_bases(in, mappings, true);
  in->on_device |= is_kernel;
  in->among_threads |= pragma->kind == THREADS_PRAGMA || pragma->kind == WORKSHARING_PRAGMA;
  if (pragma->kind == DATA_REGION_PRAGMA || pragma->kind == STANDALONE_PRAGMA)
    in->run(in, node->children[0], false);
  else
    run_concurrently(in, node);
  if (is_kernel)
    mark_bases(in, mappings, false);
  in->on_device = on_device;
  in->among_threads = among_threads;

  if (pragma_offloads(pragma))
    attribute_accesses(in, mappings, is_kernel, first);
  g_ptr_array_set_size(in->enclosing, (int)enclosing);
}
