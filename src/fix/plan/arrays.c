/* Sorts the mappings into arrays, and joins them with what the audit saw. */
#include "fix/plan/planner.h"

/* The last identifier before any subscript: the audit writes `this->x` where the source has `x`. */
static char *last_word(const char *text) {
  const char *end = text + strcspn(text, "["), *start = end;
  while (start > text && skip_word(start - 1, 0))
    start--;
  return g_strndup(start, (size_t)(end - start));
}

static bool is_called(const struct map_item *mapping, const char *variable) {
  g_autofree char *ours = last_word(mapping->name), *theirs = last_word(variable);
  return *ours && strcmp(ours, theirs) == 0;
}

bool array_is_called(const struct planned_array *array, const char *variable) {
  FOR_EACH(const struct array_use, use, array->uses) {
    if (is_called(use->mapping, variable))
      return true;
  }
  FOR_EACH(const struct region, region, array->regions) {
    for (unsigned i = 0; i < region->directives->len; i++)
      if (strcmp(g_array_index(region->directives, struct placed, i).insertion.base, variable) == 0)
        return true;
  }
  return false;
}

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

static void observe(struct array_use *use, GArray *observations) {
  struct position at = use->mapping->visit->node->pragma->position;
  unsigned first = line_at(at.file, at.start), last = line_at(at.file, at.end);
  for (unsigned i = 0; i < observations->len; i++) {
    const struct observation *seen = &g_array_index(observations, struct observation, i);
    bool here = seen->path == at.file->path && seen->line >= first && seen->line <= last;
    if ((!here && !seen->has_error) || !is_called(use->mapping, seen->variable))
      continue;
    use->mapped_bytes = MAX(use->mapped_bytes, seen->mapped_bytes);
    use->used_bytes = MAX(use->used_bytes, seen->used_bytes);
    use->oversized |= seen->oversized;
    use->clobbered |= seen->clobbered;
    if (use->array)
      use->array->moved_bytes += seen->moved_bytes;
    if (seen->has_error)
      block_objects(use->mapping->pointer, "has an error, which 'mapwise audit' explains,", at);
  }
}

/* The name that the array has furthest out: its variable, or the first that points to it. */
static const char *outermost_name(const struct flow *flow, const struct planned_array *array) {
  const struct array_use *use = array->uses->pdata[0];
  g_autoptr(GString) names = g_string_new(NULL);
  FOR_EACH(struct object, object, array->objects) {
    const char *text = use->mapping->name;
    for (const struct visit *visit = use->mapping->visit; visit->parent; visit = visit->parent) {
      struct name name = visit->node->position.file && (visit->children->len && !visit->is_body)
                             ? name_pointer(flow, visit, visit->before, pointer_value(object), text)
                             : (struct name){0};
      text = name.text && !name.is_member ? name.text : text;
    }
    if (!strstr(names->str, text) || strlen(text) < names->len)
      g_string_append_printf(names, "%s%s", names->len ? ", " : "", text);
  }
  return g_intern_string(names->str);
}

static void describe_array(const struct flow *flow, struct planned_array *array) {
  array->name = outermost_name(flow, array);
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
    if (!use->array && !mapping->is_enclosed && use->mapped_bytes)
      g_array_append_vals(
          flow->obstacles,
          &(struct obstacle){
              g_strdup_printf("%s comes from code that is not followed", mapping->name),
              mapping->visit->node->position},
          1);
    if (!use->array || mapping->is_enclosed)
      continue;
    if (!use->array->uses->len)
      g_ptr_array_add(plan->arrays, use->array);
    g_ptr_array_add(use->array->uses, use);
  }
  add_host_steps(plan, arrays);
  FOR_EACH(struct planned_array, array, plan->arrays) {
    describe_array(flow, array);
  }
  g_ptr_array_sort(plan->arrays, heaviest_first);
  return plan;
}
