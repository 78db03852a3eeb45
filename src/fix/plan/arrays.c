/* Sorts the mappings into arrays. */
#include "fix/plan/planner.h"

static struct planned_array *array_new(void) {
  struct planned_array *array = g_new(struct planned_array, 1);
  *array = (struct planned_array){.objects = g_ptr_array_new(),
                                  .uses = g_ptr_array_new(),
                                  .steps = g_ptr_array_new(),
                                  .regions = g_ptr_array_new(),
                                  .summary = g_ptr_array_new()};
  return array;
}

/* Puts all objects that a pointer may point to into one array. */
static void unite(GHashTable *arrays, const struct value *pointer) {
  struct planned_array *array = NULL;
  for (unsigned i = 0; i < pointer->count; i++) {
    struct planned_array *other = g_hash_table_lookup(arrays, pointer->objects[i]);
    if (!other) {
      other = array_new();
      g_ptr_array_add(other->objects, pointer->objects[i]);
    }
    if (array && array != other)
      g_ptr_array_extend(array->objects, other->objects, NULL, NULL);
    array = array ? array : other;
    FOR_EACH(struct object, object, other->objects) {
      g_hash_table_insert(arrays, object, array);
    }
  }
}

/* The name that an object has furthest out, or else that of its first clause. */
static const char *outermost_name(const struct flow *flow, const struct array_use *use,
                                  struct object *object) {
  g_autoptr(GPtrArray) outer = g_ptr_array_new();
  for (const struct visit *visit = use->mapping->visit; visit->parent; visit = visit->parent)
    if (visit->node->position.file && !visit->is_body)
      g_ptr_array_add(outer, (void *)visit);
  for (unsigned i = outer->len; i-- > 0;) {
    struct name name =
        name_pointer(view_before(flow, outer->pdata[i]), pointer_value(object), NULL);
    g_autoptr(GRegex) calls =
        g_regex_new("\\.(data|get)\\(\\)$|\\bget_|\\(\\)", G_REGEX_RAW, 0, NULL);
    if (name.text)
      return g_regex_replace_literal(calls, name.text, -1, 0, "", 0, NULL);
  }
  return use->mapping->name;
}

static const char *name_of_array(const struct flow *flow, const struct planned_array *array) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  FOR_EACH(struct object, object, array->objects) {
    const char *name = outermost_name(flow, array->uses->pdata[0], object);
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      g_ptr_array_add(names, (void *)name);
  }
  g_ptr_array_add(names, NULL);
  g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
  return g_intern_string(all);
}

static void describe_array(const struct flow *flow, struct planned_array *array) {
  array->name = name_of_array(flow, array);
  FOR_EACH(const struct object, object, array->objects) {
    array->obstacle = array->obstacle.reason ? array->obstacle : object->obstacle;
  }
  const struct array_use *first = array->uses->pdata[0];
  if (array->objects->len > MOST_OBJECTS)
    array->obstacle = (struct obstacle){"is one of too many that one clause maps",
                                        first->mapping->visit->node->position};
  FOR_EACH(struct array_use, use, array->uses) {
    describe_use(flow, use, true);
    if (use->clobbered && !use->trimmed)
      array->obstacle = (struct obstacle){"has an error, which 'mapwise audit' explains,",
                                          use->mapping->visit->node->position};
  }
}

static void add_host_steps(const struct plan *plan, GHashTable *arrays) {
  FOR_EACH(struct flow_step, step, plan->flow->steps) {
    for (unsigned i = 0; step->kind == SWITCH_DEVICE_STEP && i < plan->arrays->len; i++)
      g_ptr_array_add(((struct planned_array *)plan->arrays->pdata[i])->steps, step);
    for (unsigned i = 0; step->pointer && !step->on_device && i < step->pointer->count; i++) {
      const struct planned_array *array = g_hash_table_lookup(arrays, step->pointer->objects[i]);
      if (array && (!array->steps->len || array->steps->pdata[array->steps->len - 1] != step))
        g_ptr_array_add(array->steps, step);
    }
  }
}

static int heaviest_first(const void *a, const void *b) {
  const struct planned_array *left = *(struct planned_array *const *)a,
                             *right = *(struct planned_array *const *)b;
  return (left->moved_bytes < right->moved_bytes) - (left->moved_bytes > right->moved_bytes);
}

struct plan *plan_new(const struct flow *flow, GArray *observations) {
  struct plan *plan = g_new(struct plan, 1);
  *plan = (struct plan){flow, g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  g_autoptr(GHashTable) arrays = g_hash_table_new(NULL, NULL);
  FOR_EACH(const struct map_item, mapping, flow->mappings) {
    unite(arrays, mapping->pointer);
  }
  FOR_EACH(struct map_item, mapping, flow->mappings) {
    struct array_use *use = g_new(struct array_use, 1);
    *use = (struct array_use){
        mapping,
        mapping->pointer->count ? g_hash_table_lookup(arrays, mapping->pointer->objects[0]) : NULL};
    g_hash_table_insert(plan->uses, mapping, use);
    observe(use, observations);
    if (!use->array || mapping->is_enclosed)
      continue;
    if (!use->array->uses->len)
      g_ptr_array_add(plan->arrays, use->array);
    g_ptr_array_add(use->array->uses, use);
  }
  add_host_steps(plan, arrays);
  observe_the_rest(flow, observations);
  FOR_EACH(struct planned_array, array, plan->arrays) {
    describe_array(flow, array);
  }
  g_ptr_array_sort(plan->arrays, heaviest_first);
  return plan;
}
