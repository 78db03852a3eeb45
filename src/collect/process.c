#include "collect/process.h"

#include "llvm/image_path.h"

struct process *process_open(const char *path, double seconds_per_tick) {
  GMappedFile *file = g_mapped_file_new(path, false, NULL);
  if (!file)
    return NULL;
  const struct ledger_header *header =
      (const struct ledger_header *)g_mapped_file_get_contents(file);
  if (g_mapped_file_get_length(file) < sizeof *header || header->used == 0) {
    g_mapped_file_unref(file);
    return NULL;
  }
  struct process *process = g_new(struct process, 1);
  *process = (struct process){g_strdup(path),
                              file,
                              header,
                              seconds_per_tick,
                              header->finished,
                              profile_new(),
                              g_ptr_array_new(),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new(NULL, NULL),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                              g_hash_table_new(g_int64_hash, g_int64_equal)};
  return process;
}

void process_free(void *pointer) {
  struct process *process = pointer;
  g_ptr_array_unref(process->views);
  g_hash_table_unref(process->views_by_reference);
  g_hash_table_unref(process->stacks);
  g_hash_table_unref(process->arrays);
  g_hash_table_unref(process->fortran_files);
  g_hash_table_unref(process->fortran_shapes);
  profile_free(process->profile);
  g_mapped_file_unref(process->file);
  g_free(process->path);
  g_free(process);
}

/* The ledger lay in the program's memory, where a stray write may have hit it. */
static const struct record *record_at(const struct process *process, size_t offset) {
  size_t end = MIN(process->header->used, g_mapped_file_get_length(process->file));
  const struct record *record = (const struct record *)((const char *)process->header + offset);
  bool whole = offset >= sizeof *process->header && offset + sizeof *record <= end &&
               record->size >= sizeof *record && record->size <= end - offset;
  return whole ? record : NULL;
}

reference process_reference(const struct process *process, const void *record) {
  return (reference)((const char *)record - (const char *)process->header);
}

const void *process_next(const struct process *process, enum record_kind kind,
                         const void *previous) {
  const struct record *record = previous;
  do
    record = record_at(process, record ? process_reference(process, record) + record->size
                                       : sizeof *process->header);
  while (record && record->kind != kind);
  return record;
}

const void *process_record(const struct process *process, enum record_kind kind, reference record) {
  const struct record *found = record_at(process, record);
  return found && found->kind == kind ? found : NULL;
}

const char *process_text(const struct process *process, reference text) {
  const struct text_record *record = process_record(process, RECORD_TEXT, text);
  return record ? record->text : "";
}

struct site_view *process_view(const struct process *process, reference site) {
  return g_hash_table_lookup(process->views_by_reference, GUINT_TO_POINTER(site));
}

struct module *process_module(const struct process *process, reference path) {
  const char *text = process_text(process, path);
  if (!is_image_path(text))
    return module_open(text);
  g_autofree char *folder = g_path_get_dirname(process->path);
  g_autofree char *kept = g_strconcat(folder, strrchr(text, '/'), NULL);
  return module_open(kept);
}
