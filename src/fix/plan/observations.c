/* Joins what the audit saw with the clauses of the source. */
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

void observe(struct array_use *use, GArray *observations) {
  struct position at = use->mapping->visit->node->pragma->position;
  unsigned first = line_at(at.file, at.start), last = line_at(at.file, at.end);
  for (unsigned i = 0; i < observations->len; i++) {
    struct observation *seen = &g_array_index(observations, struct observation, i);
    bool here = seen->path == at.file->path && seen->line >= first && seen->line <= last;
    if ((!here && !seen->has_error) || !is_called(use->mapping, seen->variable))
      continue;
    use->mapped_bytes = MAX(use->mapped_bytes, seen->mapped_bytes);
    use->used_bytes = MAX(use->used_bytes, seen->used_bytes);
    use->oversized |= seen->oversized;
    use->clobbered |= seen->clobbered;
    seen->is_planned |= use->array != NULL;
    if (use->array)
      use->array->moved_bytes += seen->moved_bytes;
    if (seen->has_error)
      block_objects(use->mapping->pointer, "has an error, which 'mapwise audit' explains,", at);
  }
}

static const char *why_not_planned(struct position line) {
  const struct pragma *pragma = pragma_on_line(line.file, line_at(line.file, line.start));
  if (!pragma)
    return "is mapped by a directive that a macro makes";
  return pragma->kind == STANDALONE_PRAGMA ? "is already managed by this directive"
                                           : "comes from code that is not followed";
}

/* An error in something other than an array may come from any clause of its kernel. */
static void block_faulty_kernels(const struct flow *flow, const struct observation *error) {
  FOR_EACH(const struct map_item, mapping, flow->mappings) {
    struct position at = mapping->visit->node->position;
    if (error->path == at.file->path && error->line >= line_at(at.file, at.start) &&
        error->line <= line_at(at.file, at.end))
      block_objects(mapping->pointer,
                    "is in a kernel with an error, which 'mapwise audit' explains,", at);
  }
}

/* Says why heavy copies belong to no array of the plan. */
static void explain_copies(const struct flow *flow, GArray *observations) {
  const struct observation *all = (const struct observation *)observations->data;
  uint64_t total = 0;
  for (unsigned i = 0; i < observations->len; i++)
    total += all[i].moved_bytes;
  for (unsigned i = 0; i < observations->len; i++) {
    struct source_file *file = g_hash_table_lookup(flow->program->files, all[i].path);
    if (all[i].is_planned || !file || !all[i].line || all[i].mapped_bytes <= sizeof(long double) ||
        all[i].moved_bytes <= MAX(total / 50, all[i].mapped_bytes * 2))
      continue;
    const struct position line = {file, start_of_line(file, all[i].line)};
    g_array_append_vals(
        flow->obstacles,
        &(struct obstacle){g_strconcat(all[i].variable, " ", why_not_planned(line), NULL), line},
        1);
  }
}

void observe_the_rest(const struct flow *flow, GArray *observations) {
  explain_copies(flow, observations);
  for (unsigned i = 0; i < observations->len; i++) {
    const struct observation *seen = &g_array_index(observations, struct observation, i);
    if (seen->has_error && !seen->is_planned)
      block_faulty_kernels(flow, seen);
  }
}
