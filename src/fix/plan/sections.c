/* Which bytes an access touches over all iterations of the loops around it. */
#include "fix/plan/planner.h"

static const struct bounds unknown_section;

bool at_most_within(const struct bounds *section, poly a, poly b) {
  for (unsigned i = 0; i < section->guard_count; i++) {
    poly trips = poly_subtract(section->guards[i]->high, section->guards[i]->low);
    if (poly_at_most(a, b, poly_subtract(trips, poly_number(1))))
      return true;
  }
  return poly_at_most(a, b, NULL);
}

static poly last_value(const struct counter *counter) {
  poly span = poly_subtract(poly_subtract(counter->high, poly_number(1)), counter->low);
  return poly_add(counter->low,
                  poly_multiply(poly_operation(span, "/", counter->stride), counter->stride));
}

static bool widen(struct bounds *section, const struct counter *counter) {
  poly slope = NULL, start = NULL, end_slope = NULL, end = NULL;
  struct range *range = &section->range;
  if (!poly_split(range->start, counter->symbol, &slope, &start) ||
      !poly_split(range->end, counter->symbol, &end_slope, &end) || !poly_equal(slope, end_slope))
    return false;
  int64_t stride = 0;
  poly zero = poly_number(0), width = poly_subtract(end, start);
  bool ascends = poly_equal(slope, width) || at_most_within(section, zero, slope);
  /* A lower bound has no guard, so it must not divide by a stride that may be 0. */
  if (!ascends &&
      !(at_most_within(section, slope, zero) && poly_is_number(counter->stride, &stride)))
    return false;
  poly first = counter->low, last = last_value(counter);
  range->start = poly_add(start, poly_multiply(slope, ascends ? first : last));
  range->end = poly_add(end, poly_multiply(slope, ascends ? last : first));
  section->dense &=
      poly_is(slope, 0) || (poly_is(counter->stride, 1) &&
                            poly_equal(ascends ? slope : poly_subtract(zero, slope), width));
  if (poly_at_most(poly_add(first, poly_number(1)), counter->high, NULL))
    return true;
  /* What does not depend on the counter is not accessed at all if the loop does not run. */
  section->dense &= !poly_is(slope, 0);
  if (section->guard_count == MOST_GUARDS)
    return false;
  section->guards[section->guard_count++] = counter;
  return true;
}

struct bounds section_within(const struct flow_step *step, const struct visit *visit) {
  if (!step->size)
    return unknown_section;
  struct bounds section = {{step->pointer->number, poly_add(step->pointer->number, step->size)},
                           .certain = !step->guarded,
                           .dense = true};
  for (const struct visit *inner = step->visit; inner != visit; inner = inner->parent) {
    const struct visit *outer = inner->parent;
    section.certain &= !inner->conditional && !may_leave_before(outer, step->index);
    if (!is_loop(outer->node))
      continue;
    bool counted =
        outer->counter.symbol && inner->node == outer->node->children[outer->node->count - 1];
    section.certain &= counted && !outer->breaks;
    if (counted && !widen(&section, &outer->counter))
      return unknown_section;
  }
  unsigned age = MAX(poly_age(section.range.start), poly_age(section.range.end));
  for (unsigned i = 0; i < section.guard_count; i++)
    if (MAX(poly_age(section.guards[i]->low), poly_age(section.guards[i]->high)) >= visit->clock)
      return unknown_section;
  section.certain &= !is_loop(step->visit->node) && !step->pointer->maybe_foreign;
  section.dense &= section.certain;
  return age < visit->clock ? section : unknown_section;
}

bool ranges_equal(struct range a, struct range b) {
  return poly_equal(a.start, b.start) && poly_equal(a.end, b.end);
}

bool range_covers(struct range outer, struct range inner) {
  poly size = poly_subtract(outer.end, outer.start);
  return inner.start && poly_at_most(outer.start, inner.start, size) &&
         poly_at_most(inner.end, outer.end, size);
}

bool fit_section(struct bounds *section, struct range whole) {
  struct range range = section->range;
  if (!range.start)
    return false;
  if (range_covers(whole, range) &&
      poly_at_most(range.start, range.end, poly_subtract(whole.end, whole.start))) {
    section->guard_count = 0;
    return true;
  }
  /* A count that cannot be negative needs no guard, if the range is empty without iterations. */
  if (section->guard_count == 1 && section->guards[0]->is_unsigned &&
      poly_is(section->guards[0]->low, 0) && poly_equal(range.start, whole.start) &&
      poly_exact_quotient(poly_subtract(range.end, range.start), section->guards[0]->high))
    section->guard_count = 0;
  return false;
}

static bool has_guard(const struct bounds *section, const struct counter *guard) {
  for (unsigned i = 0; i < section->guard_count; i++)
    if (poly_at_most(poly_subtract(section->guards[i]->high, section->guards[i]->low),
                     poly_subtract(guard->high, guard->low), NULL))
      return true;
  return false;
}

bool section_covers(const struct bounds *outer, const struct bounds *inner) {
  for (unsigned i = 0; i < outer->guard_count; i++)
    if (!has_guard(inner, outer->guards[i]))
      return false;
  return range_covers(outer->range, inner->range);
}

poly allocated_size(struct object *object, struct moment moment) {
  return store_get(moment.store, cell_of(object, SIZE_OFFSET, false))->number;
}

bool is_whole_object(struct range range, const struct value *pointer, struct moment moment) {
  bool whole = range.start && poly_is(range.start, 0);
  for (unsigned i = 0; whole && i < pointer->count; i++)
    whole = poly_equal(range.end, allocated_size(pointer->objects[i], moment));
  return whole;
}
