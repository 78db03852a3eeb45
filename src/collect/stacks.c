#include "collect/stacks.h"

#include "collect/names.h"
#include "ledger/arrays.h"

/* Clang makes several functions of each target or parallel region, all with names of this kind. */
static const char region[] = "an OpenMP region";
static bool is_outlined(const char *function) {
  return function && (strstr(function, "omp_outlined") || strstr(function, "omp_task_entry") ||
                      g_str_has_prefix(function, "__omp_offloading_"));
}

/* A parallel region's names begin with that of the function around it. */
static const char *region_name(struct storage *storage, const char *function) {
  const char *end = strstr(function, ".omp_outlined");
  g_autofree char *outer =
      end && *function != '.' ? g_strndup(function, (size_t)(end - function)) : NULL;
  return outer && !is_outlined(outer)
             ? storage_printf(storage, "%s in %s", region, function_name(storage, outer))
             : region;
}

static struct location *location_of(struct storage *storage, const struct source_frame *frame) {
  struct location *location = schema_create(&location_schema, storage);
  location->place = place_in_file(storage, frame->folder, frame->file, frame->line);
  location->function = is_outlined(frame->function) ? region_name(storage, frame->function)
                                                    : storage_text(storage, frame->function);
  location->language = frame->in_fortran ? FORTRAN : C_FAMILY;
  return location;
}

GArray *source_frames_of(const struct process *process, reference stack) {
  GArray *all = g_array_new(false, false, sizeof(struct source_frame));
  const struct stack_record *record = process_record(process, RECORD_STACK, stack);
  size_t room = record ? (record->head.size - sizeof *record) / sizeof *record->frames : 0;
  for (size_t i = 0; i < room && i < record->depth; i++) {
    struct code_address return_address = record->frames[i];
    g_autoptr(GArray) frames =
        module_frames_at(process_module(process, return_address.module), return_address.offset - 1);
    g_array_append_vals(all, frames->data, frames->len);
  }
  return all;
}

GPtrArray *frames_of(const struct process *process, reference stack) {
  GPtrArray *locations = g_hash_table_lookup(process->stacks, GUINT_TO_POINTER(stack));
  if (locations)
    return locations;
  locations = storage_list(process->profile->storage);
  g_hash_table_insert(process->stacks, GUINT_TO_POINTER(stack), locations);
  g_autoptr(GArray) frames = source_frames_of(process, stack);
  for (size_t i = 0; i < frames->len; i++) {
    const struct source_frame *frame = &g_array_index(frames, struct source_frame, i);
    if (i == 0 || !is_outlined(frame[-1].function) || !is_outlined(frame->function))
      g_ptr_array_add(locations, location_of(process->profile->storage, frame));
  }
  return locations;
}
