#include "collect/evidence.h"

#include "collect/fortran.h"
#include "collect/names.h"
#include "collect/sources.h"
#include "text/directive.h"
#include "llvm/map_types.h"

static int64_t divide_down(int64_t value, int64_t unit) {
  return value / unit - (value % unit < 0);
}

struct extent in_elements(const struct site_view *view, struct extent bytes) {
  int64_t size = (int64_t)MAX(view->shape.element_size, 1);
  if (extent_is_empty(bytes))
    return (struct extent){0};
  return (struct extent){divide_down(bytes.first - view->origin, size),
                         -divide_down(view->origin - bytes.end, size), bytes.head / size,
                         bytes.tail / size};
}

/* The runtime's base is that of the whole variable. For `s.array[2:5]` or `m[i][2:5]`, element 0 of
 * the section's own array has to be worked out from the lower bound. */
static void find_origin(struct site_view *view, const struct section *section) {
  const struct shape *shape = &view->shape;
  if (view->record->map_type & MAP_POINTEE || shape->is_pointee ||
      !strpbrk(section->prefix, ".>[*"))
    return;
  int64_t lower = 0;
  view->site->counted_from_lower_bound = !section_lower_is_number(section, &lower);
  const struct usage *usage = &view->record->totals.usage;
  view->origin = usage->mapped.first - lower * (int64_t)(shape->row_elements * shape->element_size);
  view->origin_moves = usage->common_first != usage->mapped.first;
}

static void describe_shape(const struct process *process, struct site_view *view) {
  const struct site_record *record = view->record;
  struct site *site = view->site;
  g_auto(section_t) section = section_parse(site->expression);
  const struct use use = {process_module(process, record->caller.module), record->caller.offset - 1,
                          site->function, declaration_line(process, record)};
  view->shape = shape_of(&use, &section);
  find_origin(view, &section);

  site->element_size = view->shape.element_size;
  site->row_elements = view->shape.row_elements;
  /* A section of one row may be a part of it, which no expression in rows could give. */
  site->variable_rows = view->shape.variable_rows && !view->origin &&
                        g_strcmp0(section.length, "1") != 0 && !*section.suffix;
  if (site->row_elements)
    site->row_shape = storage_text(process->profile->storage, view->shape.row_shape);
}

static struct usage usage_in_elements(const struct site_view *view) {
  struct usage usage = view->record->totals.usage;
  /* Sections of different rows share no elements, even where they share offsets. */
  bool moves = view->origin && usage.common_first != usage.mapped.first;
  struct extent common =
      moves ? (struct extent){0}
            : in_elements(view, (struct extent){usage.common_first, usage.common_end});
  usage.common_first = common.first;
  usage.common_end = common.end;
  usage.mapped = in_elements(view, usage.mapped);
  usage.used = in_elements(view, usage.used);
  usage.read = in_elements(view, usage.read);
  usage.written = in_elements(view, usage.written);
  usage.shortest /= MAX(view->shape.element_size, 1);
  usage.fewest_written /= MAX(view->shape.element_size, 1);
  return usage;
}

static void describe_spelling(struct storage *storage, struct site *site) {
  const struct place *place = &site->place;
  g_autofree char *directive =
      source_statement(*place->folder ? place->folder : NULL, place->file, (unsigned)place->line);
  if (!directive || site->origin != FROM_CLAUSE)
    return;
  bool in_fortran = site->language == FORTRAN;
  g_autofree char *item =
      site->implicit ? NULL : directive_item(directive, site->variable, in_fortran);
  site->as_written = storage_text(storage, item);
  site->in_macro = !in_fortran && (site->implicit ? !strstr(directive, "omp")
                                                  : !item && !strstr(directive, site->expression));
}

static bool downloads_are_unread(const struct usage *usage) {
  return usage->judged_bytes[DOWN] && usage->alignment && !usage->host_read_bytes &&
         !usage->resent_bytes && !usage->maybe_read;
}

static void describe_usage(const struct process *process, struct site_view *view) {
  bool has_name = is_clause(view->record) || view->record->origin == FROM_GLOBAL;
  if (view->record->origin == FROM_DESCRIPTOR)
    return;
  describe_spelling(process->profile->storage, view->site);
  if (has_name && view->site->language == FORTRAN)
    describe_fortran_shape(process, view, item_key(process, view->record));
  else if (has_name)
    describe_shape(process, view);
  if ((has_name || view->record->origin == FROM_API) &&
      !extent_is_empty(view->record->totals.usage.mapped)) {
    view->site->evidence = schema_create(&evidence_schema, process->profile->storage);
    view->site->evidence->usage = usage_in_elements(view);
    view->site->evidence->downloads_unread = downloads_are_unread(&view->record->totals.usage);
  }
}

static void describe_links(const struct process *process, enum record_kind kind) {
  struct storage *storage = process->profile->storage;
  for (const struct link_record *record = NULL; (record = process_next(process, kind, record));) {
    const struct site_view *view = process_view(process, record->site),
                           *other = process_view(process, record->other);
    struct evidence *evidence = view && other ? view->site->evidence : NULL;
    if (!evidence)
      continue;
    struct link *link = schema_create(&link_schema, storage);
    link->clause = site_clause_key(storage, other->site);
    link->binding = record->binding;
    link->same_base = !record->shift_varies && record->shift + other->origin == view->origin &&
                      other->shape.element_size == view->shape.element_size;
    for (enum link_part part = 0; part < LINK_PARTS; part++)
      link->parts[part] = in_elements(view, record->parts[part]);
    g_ptr_array_add(kind == RECORD_USER ? evidence->users : evidence->copy_backs, link);
  }
}

/* A clause has a site on each device and in each template instance, but gets one link. */
static GPtrArray *one_per_clause(struct storage *storage, const GPtrArray *links) {
  GPtrArray *joined = storage_list(storage);
  links_add(joined, storage, links);
  return joined;
}

void describe_evidence(const struct process *process) {
  FOR_EACH(struct site_view, view, process->views)
    describe_usage(process, view);
  describe_links(process, RECORD_USER);
  describe_links(process, RECORD_COPY_BACK);
  FOR_EACH(const struct site_view, view, process->views) {
    struct evidence *evidence = view->site->evidence;
    if (!evidence)
      continue;
    evidence->users = one_per_clause(process->profile->storage, evidence->users);
    evidence->copy_backs = one_per_clause(process->profile->storage, evidence->copy_backs);
  }
}
