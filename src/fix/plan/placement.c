/* Chooses an array's regions from the inside out: a wider one replaces those within it if it is
 * guessed to copy less. */
#include "fix/plan/planner.h"

struct choice {
  GPtrArray *regions;
  double cost;
};

static struct choice choice_new(void) {
  return (struct choice){g_ptr_array_new()};
}

static void add_choice(struct choice *sum, struct choice part) {
  g_ptr_array_extend(sum->regions, part.regions, NULL, NULL);
  sum->cost += part.cost;
}

static struct choice without_region(const struct planned_array *array, const struct visit *visit) {
  struct choice choice = choice_new();
  FOR_EACH(const struct array_use, use, array->uses) {
    bool to = false, from = false;
    needed_directions(use, &to, &from);
    choice.cost += use->mapping->visit == visit ? frequency_of(array, visit) * (to + from) : 0;
  }
  return choice;
}

/* Tries a region around the children from `first` to `last`, in place of `inner`. */
static bool improve(const struct planner *planner, struct planned_array *array,
                    const struct visit *parent, unsigned first, unsigned last,
                    struct choice *inner) {
  const struct visit *start = parent->children->pdata[first];
  if (first == last && (start->is_body || start->node->kind == BLOCK_NODE || !start->editable))
    return false;
  g_autoptr(GPtrArray) statements = g_ptr_array_new();
  for (unsigned i = first; i <= last; i++)
    g_ptr_array_add(statements, parent->children->pdata[i]);
  struct obstacle obstacle = {0};
  struct region *region = try_region(planner, array, statements, &obstacle);
  if (region && region->cost >= inner->cost * 0.99) {
    if (is_loop(start->node))
      obstacle = (struct obstacle){"is used by the host as often as by the kernels in the loop",
                                   start->node->position};
    region = NULL;
  }
  if (!region && !array->limit.reason && inner->cost > 0 && (first < last || is_loop(start->node)))
    array->limit = obstacle;
  if (!region)
    return false;
  array->limit = (struct obstacle){0};
  *inner = choice_new();
  g_ptr_array_add(inner->regions, region);
  inner->cost = region->cost;
  return true;
}

static struct choice choose_within(const struct planner *planner, struct planned_array *array,
                                   const struct visit *visit) {
  struct choice best = without_region(array, visit);
  FOR_EACH(const struct array_use, use, array->uses) {
    if (use->mapping->visit == visit)
      return best;
  }
  g_autoptr(GArray) users = g_array_new(false, false, sizeof(unsigned));
  g_autofree struct choice *choices = g_new0(struct choice, visit->children->len);
  for (unsigned i = 0; i < visit->children->len; i++) {
    if (!has_uses(array->uses, visit->children->pdata[i]))
      continue;
    choices[users->len] = choose_within(planner, array, visit->children->pdata[i]);
    improve(planner, array, visit, i, i, &choices[users->len]);
    g_array_append_val(users, i);
  }
  for (unsigned first = 0, last; first < users->len; first = last + 1) {
    struct choice run = choices[first];
    for (last = visit->node->kind == BLOCK_NODE ? users->len - 1 : first; last > first; last--) {
      struct choice all = choice_new();
      for (unsigned i = first; i <= last; i++)
        add_choice(&all, choices[i]);
      if (improve(planner, array, visit, g_array_index(users, unsigned, first),
                  g_array_index(users, unsigned, last), &all)) {
        run = all;
        break;
      }
    }
    add_choice(&best, run);
  }
  return best;
}

void choose_regions(const struct planner *planner, struct planned_array *array) {
  array->limit = (struct obstacle){0};
  bool wanted = !array->obstacle.reason && array->freedom != NO_CHANGE && array->moved_bytes &&
                array->may_stay && !array->stayed_in_vain;
  array->regions =
      wanted ? choose_within(planner, array, planner->flow->root).regions : g_ptr_array_new();
}

const struct region *region_around(const struct planned_array *array, const struct visit *visit) {
  FOR_EACH(const struct region, region, array->regions) {
    if (region_holds(region, visit))
      return region;
  }
  return NULL;
}
