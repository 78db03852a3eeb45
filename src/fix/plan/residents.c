/* What a region maps: one section that covers all its uses, under the names at its start. */
#include "fix/plan/planner.h"

/* How sure it is that a use comes, once the region is entered. */
struct use_conditions {
  bool conditional;
  unsigned loops;
  struct bounds guarded; /* The section, with a guard for each of those loops that has a counter. */
};

static struct use_conditions conditions_of(const struct attempt *attempt,
                                           const struct array_use *use) {
  const struct region *region = attempt->region;
  struct use_conditions found = {.guarded = attempt->section};
  unsigned step = use->mapping->visit->first;
  for (const struct visit *visit = use->mapping->visit; region_holds(region, visit);
       visit = visit->parent) {
    found.conditional |=
        (visit->conditional && visit != region->first) ||
        (visit->exits && ((const struct visit *)visit->exits->pdata[0])->last < step);
    found.loops += is_loop(visit->node) && visit->node->kind != DO_NODE;
    if (visit->counter.symbol && found.guarded.guard_count < MOST_GUARDS &&
        MAX(poly_age(visit->counter.low), poly_age(visit->counter.high)) < region->first->clock)
      found.guarded.guards[found.guarded.guard_count++] = &visit->counter;
  }
  FOR_EACH(const struct visit, statement, attempt->statements) {
    found.conditional |= statement->exits && statement->last < step;
  }
  return found;
}

static bool has_counter(const struct visit *visit, const struct counter *counter) {
  while (visit && &visit->counter != counter)
    visit = visit->parent;
  return visit;
}

/* The region maps its section even on a run in which no kernel would have. That is safe if the
 * allocation is known to hold it. A section that each iteration of a loop maps is taken to be valid
 * before that loop, unless the allocation's size depends on a branch. */
static bool may_map_early(struct attempt *attempt, const struct array_use *use) {
  struct range range = use->mapping->section;
  bool allocated = true, doubtful = false;
  FOR_EACH(const struct resident, resident, attempt->residents) {
    for (unsigned i = 0; i < resident->pointer->count; i++) {
      poly size = allocated_size(resident->pointer->objects[i], attempt->region->first->before);
      allocated &= range_covers((struct range){poly_number(0), size}, range) &&
                   poly_at_most(range.start, range.end, size);
      doubtful |= poly_has_joined(size, range.end) || resident->pointer->count > 1;
    }
    allocated &= !use->mapping->pointer->maybe_unset;
    doubtful |= use->mapping->pointer->maybe_unset;
  }
  if (allocated)
    return true;
  struct use_conditions found = conditions_of(attempt, use);
  if (found.conditional || use->objects != attempt->region->objects)
    return false;
  if (!found.loops || !doubtful)
    return true;
  bool all_counted = found.guarded.guard_count == attempt->section.guard_count + found.loops;
  attempt->section = found.guarded;
  FOR_EACH(const struct array_use, other, attempt->uses) {
    for (unsigned i = 0; i < found.guarded.guard_count; i++)
      all_counted &= has_counter(other->mapping->visit, found.guarded.guards[i]);
  }
  return all_counted;
}

static bool covers_uses(const struct attempt *attempt) {
  const struct bounds *section = &attempt->section;
  struct moment start = attempt->region->first->before;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    bool whole =
        !section->guard_count && is_whole_object(section->range, use->mapping->pointer, start);
    if (!whole && !section_covers(section, &use->section) &&
        !section_covers(section, &(struct bounds){use->mapping->section}))
      return false;
  }
  return true;
}

static void add_resident(struct attempt *attempt, const struct value *pointer) {
  g_ptr_array_add(attempt->residents,
                  g_memdup2(&(struct resident){pointer}, sizeof(struct resident)));
}

static void find_residents(struct attempt *attempt) {
  const struct visit *start = attempt->region->first;
  const struct array_use *first = attempt->uses->pdata[0];
  bool one_pointer =
      name_pointer(attempt->planner->flow, start, start->before, first->mapping->pointer, "").text;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    one_pointer &= same_object(use->mapping->pointer, first->mapping->pointer);
  }
  if (one_pointer)
    add_resident(attempt, first->mapping->pointer);
  for (unsigned i = 0; !one_pointer && i < attempt->array->objects->len; i++)
    if (attempt->region->objects >> i & 1)
      add_resident(attempt, pointer_value(attempt->array->objects->pdata[i]));
}

static bool name_residents(struct attempt *attempt) {
  const struct visit *first = attempt->region->first;
  const struct flow *flow = attempt->planner->flow;
  FOR_EACH(struct resident, resident, attempt->residents) {
    struct name name =
        name_pointer(flow, first, first->before, resident->pointer, attempt->model->name);
    const char *bounds = name.text ? spell_section(flow, first, first->before, &name,
                                                   &attempt->section, attempt->model)
                                   : NULL;
    if (!bounds || (name.value->maybe_unset && !attempt->model->pointer->maybe_unset))
      return false;
    resident->item = (struct insertion){
        .base = name.text, bounds, name.is_member ? name.element : NULL, first->node};
  }
  return true;
}

bool choose_residents(struct attempt *attempt) {
  const char *reason = "is mapped with bounds that change, or that cannot be compared,";
  find_residents(attempt);
  for (int trimmed = 1; trimmed >= 0; trimmed--) {
    FOR_EACH(const struct array_use, use, attempt->uses) {
      attempt->section = trimmed ? use->section : (struct bounds){use->mapping->section};
      attempt->model = use->mapping;
      attempt->region->bytes =
          attempt->residents->len * (trimmed && use->trimmed ? use->used_bytes : use->mapped_bytes);
      struct range range = attempt->section.range;
      if (MAX(poly_age(range.start), poly_age(range.end)) >= attempt->region->first->clock ||
          !covers_uses(attempt))
        continue;
      if (!may_map_early(attempt, use))
        reason = "is mapped only under a condition, without which its bounds may be wrong,";
      else if (name_residents(attempt))
        return true;
      else
        reason = "has no name further out than its clause";
    }
  }
  const struct array_use *first = attempt->uses->pdata[0];
  return give_up(attempt, reason, first->mapping->visit->node->position);
}
