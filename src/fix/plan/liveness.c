/* When an array has a value, and when that value is still needed, on whichever side. */
#include "fix/plan/planner.h"

static uint32_t apply(struct effect effect, uint32_t bits) {
  return (bits & ~effect.clears) | effect.sets;
}

static uint32_t *solve(const struct flow *flow, unsigned first, unsigned count,
                       const struct effect *effects, bool forwards) {
  uint32_t *bits = g_new0(uint32_t, count);
  for (bool changed = true; changed;) {
    changed = false;
    for (unsigned n = 0; n < count; n++) {
      unsigned here = forwards ? n : count - 1 - n;
      const struct flow_step *step = flow->steps->pdata[first + here];
      for (unsigned i = 0; i < 2; i++) {
        unsigned before = step->previous[i] ? step->previous[i]->index - first : count;
        if (before >= count)
          continue;
        unsigned from = forwards ? before : here, to = forwards ? here : before;
        uint32_t more = apply(effects[from], bits[from]) & ~bits[to];
        bits[to] |= more;
        changed |= more != 0;
      }
    }
  }
  return bits;
}

uint32_t *flow_forwards(const struct flow *flow, unsigned first, unsigned count,
                        const struct effect *effects) {
  return solve(flow, first, count, effects, true);
}

uint32_t *flow_backwards(const struct flow *flow, unsigned first, unsigned count,
                         const struct effect *effects) {
  return solve(flow, first, count, effects, false);
}

/* The innermost statement around a write that is sure to replace the whole object, or NULL. */
static const struct visit *overwriting_statement(const struct flow_step *write) {
  for (const struct visit *visit = write->visit; visit; visit = visit->parent) {
    struct bounds section = section_within(write, visit);
    if (section.dense && is_whole_object(section.range, write->pointer, visit->before))
      return visit;
    if (!section.dense)
      break;
  }
  return NULL;
}

void find_liveness(const struct flow *flow, struct planned_array *array) {
  unsigned count = flow->steps->len;
  g_autofree struct effect *needs = g_new0(struct effect, count),
                           *writes = g_new0(struct effect, count);
  FOR_EACH(const struct flow_step, step, array->steps) {
    uint32_t objects = objects_in(array, step->pointer),
             certain = certain_object(array, step->pointer);
    const struct visit *statement =
        step->kind == WRITE_STEP && certain ? overwriting_statement(step) : NULL;
    if (statement && !has_uses(array->uses, statement))
      needs[statement->last].clears |= certain;
    if (step->kind == READ_STEP)
      needs[step->index].sets = objects;
    if (step->kind == WRITE_STEP)
      writes[step->index].sets = objects;
    if (step->kind == BIRTH_STEP || step->kind == RELEASE_STEP)
      needs[step->index].clears = writes[step->index].clears = certain;
  }
  FOR_EACH(const struct object, object, array->objects) {
    if (object->variable && object->variable->is_static)
      writes[0].sets |= objects_in(array, pointer_value((struct object *)object));
  }
  FOR_EACH(const struct array_use, use, array->uses) {
    const struct map_item *mapping = use->mapping;
    const struct visit *visit = mapping->visit;
    needs[visit->first].sets |= use->reads ? use->objects : 0;
    writes[visit->last].sets |= use->writes ? use->objects : 0;
    if (use->fills && mapping->from &&
        is_whole_object(use->section.range, mapping->pointer, visit->before))
      needs[visit->first].clears |= certain_object(array, mapping->pointer);
  }
  array->live = flow_backwards(flow, 0, count, needs);
  array->defined = flow_forwards(flow, 0, count, writes);
}

void needed_directions(const struct array_use *use, bool *to, bool *from) {
  const struct map_item *mapping = use->mapping;
  const struct planned_array *array = use->array;
  bool live = mapping->is_enclosed || (array->live[mapping->visit->last] & use->objects);
  *from = mapping->from && (mapping->is_aliased || (use->writes && live));
  *to = mapping->to && (mapping->is_aliased || use->reads || (*from && !use->fills) ||
                        array->freedom != ANY_CHANGE);
}
