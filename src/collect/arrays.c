#include "collect/arrays.h"

#include "collect/allocations.h"
#include "collect/names.h"
#include "collect/stacks.h"
#include "model/groups.h"

#include <inttypes.h>

const struct array *process_array(const struct process *process, reference array) {
  return g_hash_table_lookup(process->arrays, GUINT_TO_POINTER(array));
}

static const char *unseen_text(const struct process *process, const struct array_record *record) {
  struct storage *storage = process->profile->storage;
  const char *function = function_name(storage, process_text(process, record->unseen_in));
  function = *function ? function : "a library";
  switch (record->unseen) {
  case ALL_SEEN:
    return "";
  case UNSEEN_IN_LIBRARY:
    return storage_printf(storage, "%s was given it while a part of it was out of date", function);
  case UNSEEN_DEVICE_ADDRESS:
    return storage_printf(storage, "%s may have been given its device address", function);
  case UNSEEN_ASSOCIATION:
    return "omp_target_associate_ptr gave it only a part of an allocation";
  case UNSEEN_NARROW_KERNEL:
    return "a kernel that numbers its threads has fewer of them here than on a GPU";
  case UNSEEN_PERHAPS_RESET:
    return "a kernel read old values that were uploaded over another's results, which is right "
           "only if those were scratch data";
  }
  return "some of its accesses were not seen";
}

/* An array joins the profile with its first step. */
static struct array *array_for(const struct process *process, reference reference) {
  struct array *array = (struct array *)process_array(process, reference);
  const struct array_record *record = process_record(process, RECORD_ARRAY, reference);
  if (array || !record)
    return array;
  struct profile *profile = process->profile;
  array = schema_create(&array_schema, profile->storage);
  array->id = profile->arrays->len + 1;
  array->storage = record->storage <= STORAGE_STATIC ? record->storage : STORAGE_UNKNOWN;
  array->bytes = record->bytes;
  array->instances = record->instances;
  array->allocated = frames_of(process, record->allocated);
  array->freed = frames_of(process, record->freed);
  memcpy(array->moved, record->moved, sizeof array->moved);
  memcpy(array->needed, record->needed, sizeof array->needed);
  array->unseen = unseen_text(process, record);
  g_ptr_array_add(profile->arrays, array);
  g_hash_table_insert(process->arrays, GUINT_TO_POINTER(reference), array);
  return array;
}

/* A directive's own frame has no line of use, and an access's is its place. */
static void describe_callers(struct storage *storage, struct step *step, const struct site *site,
                             const GPtrArray *frames) {
  FOR_EACH(const struct location, frame, frames) {
    bool innermost = frame == frames->pdata[0];
    if (innermost && !site)
      step->place = frame->place;
    else if (!innermost || !g_str_equal(frame->function, site->function))
      g_ptr_array_add(step->callers, (void *)storage_printf(storage, "%s:%" PRIu64,
                                                            frame->place.file, frame->place.line));
  }
}

static struct step *step_of(const struct process *process, const struct step_record *record,
                            const struct site *site) {
  struct storage *storage = process->profile->storage;
  struct step *step = schema_create(&step_schema, storage);
  step->kind = record->kind;
  step->first = record->first;
  step->last = record->last;
  step->count = record->count;
  step->bytes = record->bytes;
  step->needed = record->needed;
  if (site) {
    step->clause = site_clause_key(storage, site);
    step->place = site->place;
  }
  describe_callers(storage, step, site, frames_of(process, record->stack));
  step->place.source = step->place.folder = "";
  return step;
}

/* `known` is a set of the texts in all lists. */
static void add_once(GHashTable *known, GPtrArray *list, const char *text) {
  if (*text && g_hash_table_add(known, g_strdup_printf("%p %s", (void *)list, text)))
    g_ptr_array_add(list, (void *)text);
}

/* The variable that the allocation is assigned to comes before the names in clauses. */
static void name_array(const struct process *process, struct array *array, reference allocated) {
  const char *own = array->storage == STORAGE_HEAP ? allocation_name(process, allocated) : "";
  guint index = 0;
  if (g_ptr_array_find_with_equal_func(array->names, own, g_str_equal, &index))
    g_ptr_array_steal_index(array->names, index);
  if (*own)
    g_ptr_array_insert(array->names, 0, (void *)own);
  array->name = array->names->len > 0 ? array->names->pdata[0] : "";
}

static char *step_key(const void *member, const void *unused) {
  const struct step *step = member;
  GString *key = step_place_key(step);
  g_string_append_printf(key, " %d %" PRIu64 " %s", step->kind, step->array, step->clause);
  return g_string_free(key, false);
}

/* An optimiser makes several calls of one line, when it unrolls or peels a loop. */
static GPtrArray *one_step_per_line(struct storage *storage, const GPtrArray *steps) {
  g_autoptr(GPtrArray) groups = group_by(steps, step_key, NULL);
  GPtrArray *joined = storage_list(storage);
  FOR_EACH(const GPtrArray, group, groups) {
    struct step *sum = group->pdata[0];
    for (size_t i = 1; i < group->len; i++) {
      const struct step *step = group->pdata[i];
      sum->count =
          step->first == sum->first ? MAX(sum->count, step->count) : sum->count + step->count;
      sum->last = MAX(sum->last, step->last);
      sum->bytes += step->bytes;
      sum->needed += step->needed;
    }
    g_ptr_array_add(joined, sum);
  }
  return joined;
}

void describe_arrays(const struct process *process) {
  struct profile *profile = process->profile;
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (const struct step_record *record = NULL;
       (record = process_next(process, RECORD_STEP, record));) {
    if (!record->count || record->kind > STEP_HOST_WRITE)
      continue;
    const struct site_view *view = process_view(process, record->site);
    struct step *step = step_of(process, record, view ? view->site : NULL);
    g_ptr_array_add(profile->steps, step);
    struct array *array = array_for(process, record->array);
    if (!array)
      continue;
    step->array = array->id;
    if (step->kind == STEP_UPLOAD || step->kind == STEP_DOWNLOAD)
      array->copies[step->kind == STEP_UPLOAD ? UP : DOWN] += step->count;
    if (view && view->site->origin != FROM_DIRECTIVE) {
      add_once(known, array->names, view->site->variable);
      add_once(known, array->clauses, step->clause);
    }
  }
  profile->steps = one_step_per_line(profile->storage, profile->steps);
  profile->steps_left_out = process->header->steps_left_out;

  /* An array whose steps were left out still counts toward the floor. */
  for (const struct array_record *record = NULL;
       (record = process_next(process, RECORD_ARRAY, record));) {
    reference own = process_reference(process, record);
    if (record->needed[UP] || record->needed[DOWN] || record->unseen || process_array(process, own))
      name_array(process, array_for(process, own), record->allocated);
  }
}
