/* What the kernels under one mapping read and write, and the smallest section that holds it. */
#include "fix/plan/planner.h"

uint32_t objects_in(const struct planned_array *array, const struct value *pointer) {
  uint32_t objects = 0;
  for (unsigned i = 0; pointer && i < MIN(array->objects->len, MOST_OBJECTS); i++)
    objects |= (uint32_t)points_to(pointer, array->objects->pdata[i]) << i;
  return objects;
}

uint32_t certain_object(const struct planned_array *array, const struct value *pointer) {
  return only_object(pointer) ? objects_in(array, pointer) : 0;
}

bool is_inactive(const struct flow_step *step) {
  return step->visit->node->kind == INACTIVE_NODE;
}

/* Whether the same thread has just written what a step reads, as in `c[i] = 0; c[i] += x;`. */
static bool reads_own_write(const struct map_item *mapping, const struct flow_step *read) {
  FOR_EACH(const struct flow_step, write, mapping->accesses) {
    if (write == read)
      break;
    const struct visit *block = write->visit->parent;
    if (write->kind == WRITE_STEP && !write->guarded && write->size && read->size &&
        write->visit->node->kind == EXPRESSION_NODE && block->node->kind == BLOCK_NODE &&
        !block->is_entered && visit_holds(block, read->index) &&
        same_object(write->pointer, read->pointer) &&
        poly_equal(write->pointer->number, read->pointer->number) &&
        poly_equal(write->size, read->size))
      return true;
  }
  return false;
}

/* An end of the result is certain if some access is sure to reach it. */
static bool find_used(const struct map_item *mapping, struct bounds *used) {
  bool start_is_certain = false, end_is_certain = false;
  *used = (struct bounds){0};
  FOR_EACH(const struct flow_step, access, mapping->accesses) {
    struct bounds next = section_within(access, mapping->visit);
    if (!next.range.start || !same_object(access->pointer, mapping->pointer))
      return false;
    if (!used->range.start)
      *used = next;
    if (next.guard_count != used->guard_count ||
        memcmp(next.guards, used->guards, sizeof next.guards) != 0)
      return false;
    if (at_most_within(used, next.range.start, used->range.start)) {
      start_is_certain =
          next.certain || (start_is_certain && poly_equal(next.range.start, used->range.start));
      used->range.start = next.range.start;
    } else if (!at_most_within(used, used->range.start, next.range.start)) {
      return false;
    }
    if (at_most_within(used, used->range.end, next.range.end)) {
      end_is_certain =
          next.certain || (end_is_certain && poly_equal(next.range.end, used->range.end));
      used->range.end = next.range.end;
    } else if (!at_most_within(used, next.range.end, used->range.end)) {
      return false;
    }
  }
  if (!used->range.start)
    return false;
  struct range whole = mapping->section;
  poly size = poly_subtract(whole.end, whole.start);
  return fit_section(used, whole) ||
         ((start_is_certain || poly_at_most(whole.start, used->range.start, size)) &&
          (end_is_certain || poly_at_most(used->range.end, whole.end, size)));
}

static void trim(const struct flow *flow, struct array_use *use) {
  const struct map_item *mapping = use->mapping;
  const struct visit *visit = mapping->visit;
  struct bounds used;
  if (mapping->is_aliased || !find_used(mapping, &used) ||
      range_covers(used.range, mapping->section) ||
      (pragma_clause(visit->node->pragma, "aligned") &&
       !poly_equal(used.range.start, mapping->section.start)))
    return;
  /* The kernels within a `target data` find the array by its first element. */
  bool is_region = visit->node->pragma->kind == DATA_REGION_PRAGMA;
  if (is_region &&
      (mapping->is_mapped_again || !poly_equal(used.range.start, mapping->section.start)))
    return;
  if ((use->trimmed = spell_section(flow, mapping, &used)))
    use->section = used;
}

/* A range that equals the section is empty whenever the loops do not run. */
static bool fills_within(const struct array_use *use, const struct flow_step *write,
                         const struct visit *visit) {
  struct bounds written = section_within(write, visit);
  return written.dense && ranges_equal(written.range, use->section.range);
}

void describe_use(const struct flow *flow, struct array_use *use, bool may_trim) {
  const struct map_item *mapping = use->mapping;
  use->reads = use->writes = use->fills = false;
  use->trimmed = NULL;
  use->objects = objects_in(use->array, mapping->pointer);
  use->section = (struct bounds){mapping->section};
  if (may_trim && (use->oversized || use->clobbered))
    trim(flow, use);
  unsigned filled_at = G_MAXUINT; /* From this step on, nothing reads what was sent. */
  FOR_EACH(const struct flow_step, access, mapping->accesses) {
    use->reads |= access->kind == READ_STEP && (mapping->to || mapping->is_aliased) &&
                  !use->reads && access->index < filled_at && !reads_own_write(mapping, access);
    use->writes |= access->kind != READ_STEP;
    if (access->kind != WRITE_STEP || !same_object(access->pointer, mapping->pointer) ||
        !fills_within(use, access, mapping->visit))
      continue;
    use->fills = true;
    const struct visit *kernel = access->visit;
    while (!kernel->node->pragma || kernel->node->pragma->kind != KERNEL_PRAGMA)
      kernel = kernel->parent;
    if (fills_within(use, access, kernel))
      filled_at = MIN(filled_at, kernel->last);
  }
}

bool has_uses(const GPtrArray *uses, const struct visit *visit) {
  FOR_EACH(const struct array_use, use, uses) {
    if (visit_holds(visit, use->mapping->visit->first))
      return true;
  }
  return false;
}
