/* The `if` and `device` clauses of a region. */
#include "fix/plan/planner.h"

static bool is_known_before(const struct attempt *attempt, poly value) {
  return value && poly_age(value) < attempt->region->first->clock;
}

static bool add_requirement(struct selectors *selectors, struct requirement requirement) {
  if (selectors->count == MOST_REQUIREMENTS)
    return false;
  selectors->requirements[selectors->count++] = requirement;
  return true;
}

static bool require(struct attempt *attempt, poly condition) {
  if (!is_known_before(attempt, condition))
    return false;
  for (unsigned i = 0; i < attempt->selectors.count; i++)
    if (poly_same(attempt->selectors.requirements[i].condition, condition))
      return true;
  return add_requirement(&attempt->selectors, (struct requirement){condition});
}

bool share_selectors(struct attempt *attempt) {
  poly device = ((const struct array_use *)attempt->uses->pdata[0])->mapping->device;
  attempt->selectors.device = device;
  FOR_EACH(const struct array_use, use, attempt->uses) {
    const struct map_item *mapping = use->mapping;
    if (!poly_same(mapping->device, device) || (device && !is_known_before(attempt, device)))
      return give_up(attempt, "may be used on another device", mapping->visit->node->position);
    if (mapping->condition && !require(attempt, mapping->condition))
      return give_up(attempt, "is mapped under an `if` clause that may change",
                     mapping->visit->node->position);
  }
  return true;
}

/* Whether an expression may be evaluated once more. */
static bool is_pure(const struct syntax *node, unsigned depth) {
  if (!node)
    return true;
  const struct function *function = node->kind == CALL_NODE ? node->function : NULL;
  bool pure = false;
  switch (node->kind) {
  case NUMBER_NODE:
  case OPAQUE_NODE:
  case VARIABLE_NODE:
  case THIS_NODE:
  case MEMBER_NODE:
  case POINTEE_NODE:
  case ADDRESS_NODE:
  case CAST_NODE:
  case BINARY_NODE:
  case CHOICE_NODE:
    pure = true;
    break;
  default:
    if (function && function->system_header)
      pure = text_matches("^(sqrtf?|f?absf?|f?m(in|ax)f?|size|empty)$", function->name);
    else if (function && depth < 3)
      pure = returned_expression(function) && is_pure(returned_expression(function), depth + 1);
  }
  for (unsigned i = 0; i < node->count; i++)
    pure &= is_pure(node->children[i], depth);
  return pure;
}

/* A loop's condition, with the number that `for` starts at in place of its variable; or NULL. */
static const char *first_test(const struct syntax *loop) {
  const struct syntax *start = loop->children[0], *test = loop->children[1];
  if (!is_pure(test, 0) || test->position.start <= loop->position.start)
    return NULL;
  char *text = text_at(test->position);
  if (!start)
    return text;
  g_autofree char *setting = text_at(start->position);
  g_auto(GStrv) parts = g_regex_split_simple("^[\\w: ]*?(\\w+) ?= ?([\\d.]+);?$", setting, 0, 0);
  if (g_strv_length(parts) < 3)
    return NULL;
  g_autofree char *pattern = g_strdup_printf("(?<!\\.|->)\\b%s\\b", parts[1]);
  g_autoptr(GRegex) variable = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  return g_regex_replace_literal(variable, text, -1, 0, parts[2], 0, NULL);
}

static bool require_iteration(struct attempt *attempt, const struct visit *loop) {
  struct selectors *selectors = &attempt->selectors;
  const struct counter *counter = &loop->counter;
  if (counter->symbol && is_known_before(attempt, counter->low) &&
      is_known_before(attempt, counter->high))
    return poly_at_most(poly_add(counter->low, poly_number(1)), counter->high, NULL) ||
           add_requirement(selectors, (struct requirement){.loop = counter});
  const struct syntax *test = loop->node->children[1];
  if (loop->node->kind != LOOP_NODE)
    return loop->node->kind == DO_NODE;
  if (!test || (test->kind == NUMBER_NODE && test->number))
    return true;
  return loop == attempt->region->first && is_structured(attempt) &&
         (selectors->loop_test = first_test(loop->node));
}

static bool may_stop_before(const struct attempt *attempt, unsigned step) {
  FOR_EACH(const struct flow_step, stop, attempt->planner->flow->stops) {
    if (stop->index > attempt->region->first->first && stop->index < step)
      return true;
  }
  FOR_EACH(const struct visit, statement, attempt->statements) {
    if (statement->exits && statement->last < step)
      return true;
  }
  return false;
}

bool await_use(struct attempt *attempt, const struct array_use *use) {
  const struct region *region = attempt->region;
  unsigned step = use->mapping->visit->first;
  for (const struct visit *visit = use->mapping->visit; region_holds(region, visit);
       visit = visit->parent) {
    bool is_branch = visit->conditional && visit != region->first;
    if (may_leave_before(visit, step) || (is_branch && !require(attempt, visit->condition)) ||
        (is_loop(visit->node) && !require_iteration(attempt, visit)))
      return false;
  }
  return !may_stop_before(attempt, step);
}
