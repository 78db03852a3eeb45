#include "collect/process.h"

#include "analysis/findings.h"
#include "llvm/image_path.h"

static void free_view(void *view) {
  json_decref(((struct site_view *)view)->json);
  g_free(view);
}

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
                              g_hash_table_new_full(NULL, NULL, NULL, free_view),
                              g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
  return process;
}

void process_free(void *pointer) {
  struct process *process = pointer;
  g_hash_table_unref(process->views);
  g_hash_table_unref(process->fortran_files);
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

static reference reference_of(const struct process *process, const void *record) {
  return (reference)((const char *)record - (const char *)process->header);
}

const void *process_next(const struct process *process, enum record_kind kind,
                         const void *previous) {
  const struct record *record = previous;
  do
    record = record_at(process, record ? reference_of(process, record) + record->size
                                       : sizeof *process->header);
  while (record && record->kind != kind);
  return record;
}

const char *process_text(const struct process *process, reference text) {
  const struct record *record = record_at(process, text);
  return record && record->kind == RECORD_TEXT ? ((const struct text_record *)record)->text : "";
}

struct site_view *process_view(const struct process *process, reference site) {
  return g_hash_table_lookup(process->views, GUINT_TO_POINTER(site));
}

struct module *process_module(const struct process *process, reference path) {
  const char *text = process_text(process, path);
  if (!is_image_path(text))
    return module_open(text);
  g_autofree char *folder = g_path_get_dirname(process->path);
  g_autofree char *kept = g_strconcat(folder, strrchr(text, '/'), NULL);
  return module_open(kept);
}

/* Pointers that a kernel only looks up, and directives without kernels, are no sites to a user. */
static bool is_worth_showing(const struct site_view *view) {
  const struct site_totals *totals = &view->site->totals;
  return totals->named_bytes || copies_made(view->json) || totals->kernels.count ||
         totals->allocations.count || totals->peer_copies.count;
}

static void add_partners(const struct process *process, struct site_view *view) {
  for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++) {
    const struct site_view *partner = process_view(process, view->site->waste_partner[kind]);
    json_t *cost = site_cost(view->json, waste_names[kind]);
    if (cost && partner)
      copy_fields(object_in(cost, "partner"), partner->json,
                  (const char *[]){"file", "line", NULL});
  }
}

static json_t *process_entry(const struct process *process, const json_t *profile) {
  json_t *entry =
             json_pack("{si sb}", "pid", process->header->process, "complete", process->finished),
         *site;
  if (process->header->rank >= 0)
    set_count(entry, "rank", (uint64_t)process->header->rank);
  json_object_update(entry, json_object_get(profile, "totals"));
  add_real(entry, "seconds", 0);
  size_t i;
  json_array_foreach(json_object_get(profile, "sites"), i, site)
    add_real(entry, "seconds", get_real(site, "seconds"));
  return entry;
}

json_t *process_profile(struct process *process, bool audit) {
  for (const struct site_record *site = NULL; (site = process_next(process, RECORD_SITE, site));) {
    struct site_view *view = g_new0(struct site_view, 1);
    view->site = site;
    describe_site(process, view, audit);
    g_hash_table_insert(process->views, GUINT_TO_POINTER(reference_of(process, site)), view);
  }
  json_t *profile = json_pack("{ss sb sb}", "mode", audit ? "audit" : "trace", "complete",
                              process->finished, "shared_memory", process->header->shared_memory);
  json_t *totals = object_in(profile, "totals");
  set_counts(totals, &(mapwise_counts){0});
  for (const struct site_record *site = NULL; (site = process_next(process, RECORD_SITE, site));) {
    struct site_view *view = process_view(process, reference_of(process, site));
    if (!is_worth_showing(view))
      continue;
    add_partners(process, view);
    for (size_t i = 0; i < G_N_ELEMENTS(count_fields); i++)
      add_count(totals, count_fields[i], get_count(view->json, count_fields[i]));
    json_array_append(list_in(profile, "sites"), view->json);
  }
  if (audit) {
    describe_links(process, RECORD_USER);
    describe_links(process, RECORD_COPY_BACK);
    describe_unseen_code(process, profile);
    describe_faults(process, profile);
  }
  json_array_append_new(list_in(profile, "processes"), process_entry(process, profile));
  return profile;
}
