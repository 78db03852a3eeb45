/* What the clauses of a directive map, and what its kernel maps without being told. */
#include "fix/flow/interpreter.h"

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

static void read_item(struct interpreter *in, const struct pragma_item *item,
                      struct syntax *const *parts, GPtrArray *mappings) {
  const struct syntax *base = parts[0];
  const struct pragma *pragma = in->visit->node->pragma;
  bool is_array = base->type->element && (item->is_section || base->type->kind == ARRAY_TYPE);
  if (!is_array && (pragma->kind == STANDALONE_PRAGMA || pragma->kind == DATA_REGION_PRAGMA)) {
    const struct value *address = address_of(in, base);
    for (unsigned i = 0; i < address->count; i++)
      address->objects[i]->has_device_copy = true;
  }
  if (pragma->kind == STANDALONE_PRAGMA) {
    block_reachable(in, is_array ? evaluate(in, base) : address_of(in, base), already_managed);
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

/* The clauses of a macro's directive are not read, so whatever they name is left alone. */
static void abandon_named(struct interpreter *in, const char *directive) {
  g_auto(GStrv) words = words_in(directive);
  for (char **word = words; *word; word++) {
    const struct source_variable *variable = find_variable(in->flow->program, in->scope, *word);
    if (variable && variable->type->kind != INTEGER_TYPE)
      escape(in, address_of_variable(in, variable), used_by_macro);
  }
  escape(in, in->frame->self, used_by_macro);
}

void read_clauses(struct interpreter *in, const struct syntax *node, GPtrArray *mappings) {
  poly device = NULL, condition = NULL;
  for (unsigned i = 0; 3 * i + 3 < node->count; i++) {
    const struct pragma_item *item = node->pragma->items->pdata[i];
    struct syntax *const *parts = node->children + 1 + (size_t)3 * i;
    if (strcmp(item->clause->name, "device") == 0)
      device = number_of(evaluate(in, parts[0]));
    else if (strcmp(item->clause->name, "if") == 0)
      condition = number_of(evaluate(in, parts[0]));
    else if (g_str_has_prefix(item->clause->name, "if"))
      evaluate(in, parts[0]);
    else
      read_item(in, item, parts, mappings);
  }
  if (!pragma_offloads(node->pragma))
    return;
  if (node->pragma->expansion)
    abandon_named(in, node->pragma->expansion);
  else if (node->pragma->kind == KERNEL_PRAGMA)
    read_implicit(in, node->children[0], mappings);
  FOR_EACH(struct map_item, mapping, mappings) {
    mapping->device = device;
    mapping->condition = condition;
  }
  FOR_EACH(const struct map_item, outer, in->enclosing) {
    if (!poly_same(outer->device, device) || !poly_same(outer->condition, condition))
      block_objects(outer->pointer, outer->condition ? already_managed : maybe_present,
                    outer->visit->node->position);
  }
}
