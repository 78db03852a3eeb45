/* What a region maps: one section that covers all its uses, under the names at its start. */
#include "fix/plan/planner.h"

/* Whether a range is in order, given that no array that exists at the start has a negative size. */
static bool is_in_order(const struct attempt *attempt, struct range range) {
  struct moment start = attempt->region->first->before;
  FOR_EACH(const struct map_item, mapping, attempt->planner->flow->mappings) {
    struct object *object = only_object(mapping->pointer);
    if (object && is_alive(start.store, object) &&
        poly_at_most(range.start, range.end, allocated_size(object, start)))
      return true;
  }
  return false;
}

/* A region maps its section even on a run in which no kernel would have. That is safe if the
 * allocation is known to hold it. Otherwise the region gets the conditions of the kernel. */
static bool may_map_early(struct attempt *attempt, const struct array_use *use) {
  struct range range = use->mapping->section;
  struct range wanted = attempt->region->section.range;
  bool allocated = !use->mapping->pointer->maybe_unset && !poly_may_trap(wanted.start) &&
                   !poly_may_trap(wanted.end);
  FOR_EACH(const struct resident, resident, attempt->residents) {
    for (unsigned i = 0; i < resident->pointer->count; i++) {
      poly size = allocated_size(resident->pointer->objects[i], attempt->region->first->before);
      allocated &= range_covers((struct range){poly_number(0), size}, range) &&
                   (poly_at_most(range.start, range.end, size) || is_in_order(attempt, range));
    }
  }
  return allocated || (use->objects == attempt->region->objects && await_use(attempt, use));
}

static bool covers_uses(const struct attempt *attempt) {
  const struct bounds *section = &attempt->region->section;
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
      name_pointer(view_before(attempt->planner->flow, start), first->mapping->pointer, NULL).text;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    one_pointer &= same_object(use->mapping->pointer, first->mapping->pointer);
  }
  if (one_pointer)
    add_resident(attempt, first->mapping->pointer);
  for (unsigned i = 0; !one_pointer && i < attempt->array->objects->len; i++)
    if (attempt->region->objects >> i & 1)
      add_resident(attempt, pointer_value(attempt->array->objects->pdata[i]));
}

static bool name_residents(struct attempt *attempt, const char *liked) {
  struct viewpoint view = view_before(attempt->planner->flow, attempt->region->first);
  FOR_EACH(struct resident, resident, attempt->residents) {
    struct name name = name_pointer(view, resident->pointer, liked);
    resident->item =
        spell_item(view, &name, &attempt->region->section, &attempt->selectors, attempt->model);
    resident->item.owner = view.visit->node;
    if (!resident->item.base || (name.value->maybe_unset && !attempt->model->pointer->maybe_unset))
      return false;
  }
  return true;
}

static bool is_fixed(const struct attempt *attempt, struct range range) {
  return MAX(poly_age(range.start), poly_age(range.end)) < attempt->region->first->clock;
}

/* How many fixed sections the uses have, if those reach both ends of the allocation; else 0. */
static unsigned count_sections(struct attempt *attempt, poly size) {
  bool has_start = false, has_end = false;
  unsigned count = 0;
  attempt->region->bytes = 0;
  for (unsigned i = 0; i < attempt->uses->len; i++) {
    const struct array_use *use = attempt->uses->pdata[i];
    struct range range = use->mapping->section;
    if (!is_fixed(attempt, range))
      return 0;
    has_start |= poly_is(range.start, 0);
    has_end |= poly_equal(range.end, size);
    unsigned same = 0;
    while (!ranges_equal(((const struct array_use *)attempt->uses->pdata[same])->mapping->section,
                         range))
      same++;
    count += same == i;
    attempt->region->bytes += same == i ? use->mapped_bytes : 0;
  }
  return has_start && has_end ? count : 0;
}

/* Several arrays that are carved from one allocation stay on the device as one. The tiles of a loop
 * do not, since the program may send them one by one for lack of memory. */
static bool choose_allocation(struct attempt *attempt) {
  const struct array_use *first = attempt->uses->pdata[0];
  struct object *object = only_object(first->mapping->pointer);
  if (!object || attempt->residents->len > 1)
    return false;
  poly size = allocated_size(object, attempt->region->first->before);
  poly part = poly_subtract(first->mapping->section.end, first->mapping->section.start);
  attempt->region->section = (struct bounds){{poly_number(0), size}};
  attempt->model = first->mapping;
  attempt->parts = count_sections(attempt, size);
  for (unsigned parts = 2; !attempt->parts && parts <= MOST_OBJECTS; parts++)
    if (poly_equal(size, poly_multiply(part, poly_number(parts)))) {
      attempt->parts = parts;
      attempt->region->bytes = parts * first->mapped_bytes;
    }
  return attempt->parts > 1 && attempt->array->moved_bytes > 2 * attempt->region->bytes &&
         name_residents(attempt, NULL);
}

bool choose_residents(struct attempt *attempt) {
  const char *reason = "is mapped with bounds that change, or that cannot be compared,";
  const struct selectors shared = attempt->selectors;
  find_residents(attempt);
  attempt->parts = 1;
  for (int trimmed = 1; trimmed >= 0; trimmed--) {
    FOR_EACH(const struct array_use, use, attempt->uses) {
      attempt->region->section = trimmed ? use->section : (struct bounds){use->mapping->section};
      attempt->model = use->mapping;
      attempt->region->bytes =
          attempt->residents->len * (trimmed && use->trimmed ? use->used_bytes : use->mapped_bytes);
      if (!is_fixed(attempt, attempt->region->section.range) || !covers_uses(attempt))
        continue;
      if (!may_map_early(attempt, use))
        reason = "may have valid bounds only when the program reaches the kernel";
      else if (name_residents(attempt, use->mapping->name))
        return true;
      else
        reason = "cannot be named, with its bounds, further out than the kernel";
      attempt->selectors = shared;
    }
  }
  const struct array_use *first = attempt->uses->pdata[0];
  return choose_allocation(attempt) ||
         give_up(attempt, reason, first->mapping->visit->node->position);
}
