#include "collect/sites.h"

#include "collect/names.h"
#include "llvm/map_types.h"

/* Mapping the same data twice is two uses; from the third time on it is a habit. */
enum { REPEATED_ALLOCATIONS = 3 };

static enum map_type map_type_of(const struct site_record *record) {
  const struct site_totals *totals = &record->totals;
  if (record->origin == FROM_DIRECTIVE)
    return KERNEL_MAP;
  if (!is_clause(record))
    return totals->peer_copies.count
               ? PEER_MAP
               : map_type_copying(totals->copies[UP].count, totals->copies[DOWN].count);
  if (record->map_type & MAP_FIRSTPRIVATE)
    return FIRSTPRIVATE_MAP;
  if (record->map_type & MAP_DELETE)
    return DELETE_MAP;
  bool exit_only = totals->executions[EXIT_CONSTRUCT] && !totals->executions[ENTER_CONSTRUCT];
  if (exit_only && !(record->map_type & (MAP_TO | MAP_FROM)))
    return RELEASE_MAP;
  return map_type_copying(record->map_type & MAP_TO, record->map_type & MAP_FROM);
}

static enum directive directive_of(const struct site_record *record) {
  const uint64_t *runs = record->totals.executions;
  if (runs[KERNEL_CONSTRUCT])
    return TARGET;
  if (runs[UPDATE_CONSTRUCT])
    return TARGET_UPDATE;
  if (!runs[ENTER_CONSTRUCT])
    return TARGET_EXIT_DATA;
  return runs[EXIT_CONSTRUCT] || record->map_type & MAP_FROM ? TARGET_DATA : TARGET_ENTER_DATA;
}

static void describe_clause(struct storage *storage, const struct site_record *record,
                            struct site *site) {
  const uint64_t *runs = record->totals.executions;
  g_autofree char *modifiers = g_strconcat(record->map_type & MAP_ALWAYS ? ", always" : "",
                                           record->map_type & MAP_CLOSE ? ", close" : "",
                                           record->map_type & MAP_PRESENT ? ", present" : "", NULL);
  site->directive = directive_of(record);
  site->modifiers = storage_text(storage, *modifiers ? modifiers + strlen(", ") : NULL);
  site->implicit = record->map_type & MAP_IMPLICIT;
  site->executions = runs[KERNEL_CONSTRUCT] + runs[UPDATE_CONSTRUCT] +
                     MAX(runs[ENTER_CONSTRUCT], runs[EXIT_CONSTRUCT]);
  site->present = record->totals.present;
}

static double in_seconds(const struct process *process, uint64_t ticks) {
  return (double)ticks * process->seconds_per_tick;
}

static void set_cost(const struct process *process, struct site_cost *site_cost, struct cost cost) {
  if (cost.count == 0)
    return;
  site_cost->count = cost.count;
  site_cost->bytes = cost.bytes;
  site_cost->seconds = in_seconds(process, cost.ticks);
}

static void describe_totals(const struct process *process, const struct site_totals *totals,
                            struct site *site) {
  const struct cost *copies = totals->copies;
  site->counts =
      (mapwise_counts){copies[UP].bytes,   copies[DOWN].bytes,        copies[UP].count,
                       copies[DOWN].count, totals->allocations.count, totals->kernels.count};
  site->seconds =
      in_seconds(process, copies[UP].ticks + copies[DOWN].ticks + totals->peer_copies.ticks);
  site->kernel_seconds = in_seconds(process, totals->kernels.ticks);

  for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++)
    set_cost(process, &site->costs.waste[kind], totals->waste[kind]);
  set_cost(process, &site->costs.peer_copies, totals->peer_copies);
  set_cost(process, &site->costs.pageable_copies, totals->pageable_copies);
  if (totals->most_allocations >= REPEATED_ALLOCATIONS && totals->allocations.count) {
    struct cost again = totals->reallocations;
    again.ticks += (uint64_t)((double)totals->release_ticks * (double)again.count /
                              (double)totals->allocations.count);
    set_cost(process, &site->costs.reallocations, again);
  }
  if (process->finished)
    set_cost(process, &site->costs.still_mapped, totals->still_mapped);
}

static struct site_view *view_new(const struct process *process, const struct site_record *record) {
  struct storage *storage = process->profile->storage;
  struct site_view *view = storage_allocate(storage, sizeof *view);
  struct site *site = schema_create(&site_schema, storage);
  *view = (struct site_view){record, site};
  describe_names(process, view);
  site->map_type = map_type_of(record);
  site->device = (uint64_t)MAX(record->device, 0);
  site->origin = site_origin_name(record->origin) ? record->origin : FROM_RUNTIME;
  if (is_clause(record))
    describe_clause(storage, record, site);
  describe_totals(process, &record->totals, site);
  return view;
}

/* Pointers that a kernel only looks up, and directives without kernels, are no sites to a user. */
static bool is_worth_showing(const struct site_view *view) {
  const struct site_totals *totals = &view->record->totals;
  return totals->named_bytes || copies_made(&view->site->counts) || totals->kernels.count ||
         totals->allocations.count || totals->peer_copies.count;
}

static void add_partners(const struct process *process, const struct site_view *view) {
  for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++) {
    const struct site_view *partner = process_view(process, view->record->waste_partner[kind]);
    struct site_cost *cost = &view->site->costs.waste[kind];
    if (!cost->count || !partner)
      continue;
    cost->partner.place.file = partner->site->place.file;
    cost->partner.place.line = partner->site->place.line;
  }
}

void describe_sites(const struct process *process) {
  for (const struct site_record *record = NULL;
       (record = process_next(process, RECORD_SITE, record));) {
    struct site_view *view = view_new(process, record);
    g_ptr_array_add(process->views, view);
    g_hash_table_insert(process->views_by_reference,
                        GUINT_TO_POINTER(process_reference(process, record)), view);
  }
  FOR_EACH(const struct site_view, view, process->views)
    if (is_worth_showing(view)) {
      add_partners(process, view);
      g_ptr_array_add(process->profile->sites, view->site);
    }
}
