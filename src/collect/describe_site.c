/* A site of the ledger as a site of a profile. */
#include "collect/process.h"
#include "collect/sources.h"
#include "llvm/map_types.h"

const char *const waste_names[WASTE_KINDS] = {"sent_again", "fetched_again", "sent_back",
                                              "sent_in_vain"};

/* Mapping the same data twice is two uses; from the third time on it is a habit. */
enum { REPEATED_ALLOCATIONS = 3 };

/* The compiler's ";first;second;line;column;;". Only `first` may hold semicolons. */
typedef struct fields {
  char *first, *second;
  unsigned line;
} fields_t;

static void fields_clear(struct fields *fields) {
  g_free(fields->first);
  g_free(fields->second);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fields_t, fields_clear)

static struct fields split_fields(const char *text) {
  g_auto(GStrv) parts = g_strsplit(text, ";", -1);
  guint count = g_strv_length(parts);
  if (count < 7 || strcmp(parts[1], "unknown") == 0)
    return (struct fields){g_strdup(""), g_strdup("")};
  struct fields fields = {.second = parts[count - 5],
                          .line = (unsigned)strtoul(parts[count - 4], NULL, 10)};
  parts[count - 5] = NULL;
  fields.first = g_strjoinv(";", parts + 1);
  parts[count - 5] = g_strdup("");
  return fields;
}

static void set_place(json_t *object, const char *folder, const char *file, unsigned line) {
  g_autofree char *source = source_line(folder, file, line);
  set_text(object, "file", g_str_has_prefix(file, "./") ? file + 2 : file);
  set_count(object, "line", line);
  json_object_del(object, "source");
  set_text(object, "source", source);
}

bool describe_call(const struct process *process, struct code_address call, json_t *object) {
  const struct module *module = process_module(process, call.module);
  struct source_place place = module_line_at(module, call.offset - 1);
  if (place.file)
    set_place(object, module_folder_at(module, call.offset - 1), place.file, place.line);
  g_free(place.file);
  return place.line > 0;
}

/* Flang's names are ";file;item;...", the other way round from Clang's. */
static bool is_from_flang(struct fields name) {
  return *name.first && !strchr(name.second, '.') &&
         g_regex_match_simple("\\.f(or|tn|[0-9]{2})?$", name.first, G_REGEX_CASELESS, 0);
}

/* Flang gives a directive no location. But its clauses name the file, and its kernel the line. */
static bool describe_fortran_kernel(const struct process *process, const struct site_record *site,
                                    json_t *json) {
  const char *kernel = process_text(process, site->kernel), *line = g_strrstr(kernel, "_l");
  g_auto(fields_t) name = split_fields(process_text(process, site->name));
  if (line && is_from_flang(name))
    g_hash_table_replace(process->fortran_files, (void *)kernel, g_strdup(name.first));
  const char *file = g_hash_table_lookup(process->fortran_files, kernel);
  if (line && file)
    set_place(json, NULL, file, (unsigned)strtoul(line + 2, NULL, 10));
  return line && file;
}

static void describe_place(const struct process *process, const struct site_record *site,
                           json_t *json) {
  const struct module *module = process_module(process, site->caller.module);
  g_auto(fields_t) location = split_fields(process_text(process, site->location));
  set_place(json, module_folder_at(module, site->caller.offset - 1), location.first, location.line);
  set_text(json, "function",
           *location.second ? location.second : module_symbol_at(module, site->caller.offset - 1));
  if (location.line || site->origin == FROM_GLOBAL ||
      describe_fortran_kernel(process, site, json) || describe_call(process, site->caller, json) ||
      !site->caller.module)
    return;
  g_autofree char *name = g_path_get_basename(process_text(process, site->caller.module));
  set_printed(json, "address", "%s+0x%" PRIx64, name, site->caller.offset);
}

/* Returns the line of the variable's declaration. */
static unsigned describe_name(const struct process *process, const struct site_record *site,
                              json_t *json) {
  const char *name = process_text(process, site->name);
  g_auto(fields_t) fields = split_fields(name);
  bool swapped = is_from_flang(fields);
  const char *expression = !is_clause(site) ? name : swapped ? fields.second : fields.first;
  g_auto(section_t) section = section_parse(expression);
  if (swapped)
    section.variable[strcspn(section.variable, "(")] = '\0';
  set_text(json, "variable",
           is_clause(site) || site->origin == FROM_GLOBAL ? section.variable : "");
  if (site->origin == FROM_DESCRIPTOR)
    set_printed(json, "expression", "descriptor of %s", section.variable);
  else
    set_text(json, "expression", expression);
  return fields.line;
}

static const char *map_type_of(const struct site_record *site) {
  static const char *const by_direction[] = {"alloc", "to", "from", "tofrom"};
  const struct site_totals *totals = &site->totals;
  if (site->origin == FROM_DIRECTIVE)
    return "kernel";
  if (!is_clause(site))
    return totals->peer_copies.count
               ? "device-to-device"
               : by_direction[!!totals->copies[UP].count + 2 * !!totals->copies[DOWN].count];
  if (site->map_type & MAP_FIRSTPRIVATE)
    return "firstprivate";
  if (site->map_type & MAP_DELETE)
    return "delete";
  bool exit_only = totals->executions[EXIT_CONSTRUCT] && !totals->executions[ENTER_CONSTRUCT];
  return exit_only && !(site->map_type & (MAP_TO | MAP_FROM))
             ? "release"
             : by_direction[site->map_type & (MAP_TO | MAP_FROM)];
}

static void describe_clause(const struct site_record *site, json_t *json) {
  const uint64_t *runs = site->totals.executions;
  set_text(json, "directive",
           runs[KERNEL_CONSTRUCT]                              ? "target"
           : runs[UPDATE_CONSTRUCT]                            ? "target update"
           : !runs[ENTER_CONSTRUCT]                            ? "target exit data"
           : runs[EXIT_CONSTRUCT] || site->map_type & MAP_FROM ? "target data"
                                                               : "target enter data");
  g_autofree char *modifiers = g_strconcat(site->map_type & MAP_ALWAYS ? ", always" : "",
                                           site->map_type & MAP_CLOSE ? ", close" : "",
                                           site->map_type & MAP_PRESENT ? ", present" : "", NULL);
  set_text(json, "modifiers", *modifiers ? modifiers + 2 : NULL);
  if (site->map_type & MAP_IMPLICIT)
    json_object_set_new(json, "implicit", json_true());
  set_count(json, "executions",
            runs[KERNEL_CONSTRUCT] + runs[UPDATE_CONSTRUCT] +
                MAX(runs[ENTER_CONSTRUCT], runs[EXIT_CONSTRUCT]));
  set_count(json, "present", site->totals.present);
}

static void add_cost(const struct process *process, json_t *json, const char *name,
                     struct cost cost) {
  if (cost.count == 0)
    return;
  json_t *object = object_in(object_in(json, "costs"), name);
  set_count(object, "count", cost.count);
  set_count(object, "bytes", cost.bytes);
  add_real(object, "seconds", (double)cost.ticks * process->seconds_per_tick);
}

static void describe_tally(const struct process *process, const struct site_totals *totals,
                           json_t *json) {
  const struct cost *copies = totals->copies;
  set_counts(json, &(mapwise_counts){copies[UP].bytes, copies[DOWN].bytes, copies[UP].count,
                                     copies[DOWN].count, totals->allocations.count,
                                     totals->kernels.count});
  add_real(json, "seconds",
           (double)(copies[UP].ticks + copies[DOWN].ticks + totals->peer_copies.ticks) *
               process->seconds_per_tick);
  if (totals->kernels.count)
    add_real(json, "kernel_seconds", (double)totals->kernels.ticks * process->seconds_per_tick);
  for (enum waste_kind kind = 0; kind < WASTE_KINDS; kind++)
    add_cost(process, json, waste_names[kind], totals->waste[kind]);
  add_cost(process, json, "peer_copies", totals->peer_copies);
  add_cost(process, json, "pageable_copies", totals->pageable_copies);
  if (totals->most_allocations >= REPEATED_ALLOCATIONS && totals->allocations.count) {
    struct cost again = totals->reallocations;
    again.ticks += (uint64_t)((double)totals->release_ticks * (double)again.count /
                              (double)totals->allocations.count);
    add_cost(process, json, "reallocations", again);
  }
  if (process->finished)
    add_cost(process, json, "still_mapped", totals->still_mapped);
}

void describe_site(const struct process *process, struct site_view *view, bool audit) {
  static const char *const origins[] = {
      [FROM_CLAUSE] = "clause",    [FROM_MAPPER] = "mapper",   [FROM_DESCRIPTOR] = "descriptor",
      [FROM_DIRECTIVE] = "kernel", [FROM_RUNTIME] = "runtime", [FROM_API] = "api",
      [FROM_LIBRARY] = "library",  [FROM_GLOBAL] = "global"};
  const struct site_record *site = view->site;
  json_t *json = view->json = json_object();
  describe_place(process, site, json);
  unsigned declared = describe_name(process, site, json);
  set_text(json, "map_type", map_type_of(site));
  set_count(json, "device", (uint64_t)MAX(site->device, 0));
  set_text(json, "origin", origins[site->origin % G_N_ELEMENTS(origins)]);
  if (is_clause(site))
    describe_clause(site, json);
  describe_tally(process, &site->totals, json);
  if (audit)
    describe_usage(process, view, declared);
}
