#include "collect/faults.h"

#include "analysis/errors/errors.h"
#include "collect/arrays.h"
#include "collect/evidence.h"
#include "collect/fortran.h"
#include "collect/names.h"
#include "collect/sources.h"
#include "collect/stacks.h"
#include "ledger/arrays.h"

enum { LARGEST_PADDING = 15 };

/* The member of an element at an offset from the runtime's base; NULL for padding. */
static char *member_at(const struct site_view *view, int64_t offset) {
  size_t size = view->shape.element_size;
  if (!size)
    return NULL;
  size_t within = (size_t)(offset - view->origin) % size;
  return view->site->language == FORTRAN ? fortran_component_at(view, within)
                                         : shape_member_at(&view->shape, within);
}

static bool clobbers_only_padding(const struct fault_record *fault, const struct site_view *view) {
  bool has_gaps = (uint64_t)extent_size(fault->range) > fault->longest_run;
  if (!view->shape.element_size)
    return fault->longest_run <= LARGEST_PADDING && has_gaps;
  if (fault->longest_run >= view->shape.element_size)
    return false;
  for (int i = 0; i < PATTERN_BYTES; i++) {
    bool unwritten = fault->pattern[i / 8] >> i % 8 & 1;
    g_autofree char *member = unwritten ? member_at(view, fault->pattern_first + i) : NULL;
    if (member)
      return false;
  }
  return true;
}

static bool is_real(const struct process *process, const struct fault_record *fault,
                    const struct site_view *view) {
  const struct profile *profile = process->profile;
  const struct array_record *array = process_record(process, RECORD_ARRAY, fault->array);
  /* The threads that a kernel did not get would have written the rest. */
  if ((fault->kind == CLOBBERED || fault->kind == UNINITIALIZED) && array &&
      array->unseen == UNSEEN_NARROW_KERNEL)
    return false;
  /* Code without hooks may have written what seems unwritten. */
  if (fault->kind == CLOBBERED)
    return profile_saw_all_kernels(profile) && !clobbers_only_padding(fault, view);
  if (fault->kind == UNINITIALIZED)
    return profile_saw_all_kernels(profile) &&
           (view->site->language == FORTRAN || !shape_has_bit_fields(&view->shape));
  return true;
}

static const struct site *site_at(const struct process *process, reference site) {
  const struct site_view *view = process_view(process, site);
  return view ? view->site : NULL;
}

static GPtrArray *sites_naming(const struct process *process, const struct fault_record *fault) {
  GPtrArray *sites = g_ptr_array_new();
  g_ptr_array_add(sites, (void *)site_at(process, fault->site));
  for (const struct step_record *step = NULL;
       fault->array && (step = process_next(process, RECORD_STEP, step));) {
    const struct site *site = step->array == fault->array ? site_at(process, step->site) : NULL;
    if (site && !g_ptr_array_find(sites, site, NULL))
      g_ptr_array_add(sites, (void *)site);
  }
  return sites;
}

/* The compiler names a scalar as ";name;file;...", and the pointer to a `link` variable after it.
 */
static const char *variable_name(const struct process *process, const struct fault_record *fault) {
  g_autoptr(GRegex) decoration =
      g_regex_new("^;|;.*|(_[0-9a-f]{6,})?_decl_tgt_ref_ptr$", G_REGEX_RAW, 0, NULL);
  g_autofree char *name =
      g_regex_replace_literal(decoration, process_text(process, fault->name), -1, 0, "", 0, NULL);
  return plain_fortran_name(process->profile->storage, name);
}

static char *faulty_member(const struct fault_record *fault, const struct site_view *view) {
  g_autofree char *first = member_at(view, fault->range.first),
                  *last = member_at(view, fault->range.end - 1);
  return fault->kind == HOST_POINTER_IN_STRUCT || g_strcmp0(first, last) == 0
             ? g_steal_pointer(&first)
             : NULL;
}

static struct place place_for_directive(struct place place, enum language language) {
  place.line =
      (language == FORTRAN ? source_line_for_fortran_directive : source_line_for_directive)(
          *place.folder ? place.folder : NULL, place.file, (unsigned)place.line);
  return place;
}

static struct finding *finding_for(const struct process *process, const struct fault_record *record,
                                   const struct site_view *view) {
  GPtrArray *stack = frames_of(process, record->stack);
  g_autoptr(GPtrArray) sites = sites_naming(process, record);
  g_autofree char *member = faulty_member(record, view);
  const struct seen_fault fault = {
      .kind = record->kind,
      .site = view->site,
      .cause = record->cause,
      .other = site_at(process, record->other),
      .culprit = site_at(process, record->culprit),
      .kernel = site_at(process, record->kernel),
      .reader = site_at(process, record->reader),
      .array = process_array(process, record->array),
      .array_sites = sites,
      .access = record->has_access && stack->len > 0
                    ? place_with_source(process, ((const struct location *)stack->pdata[0])->place)
                    : NO_PLACE,
      .stack = stack,
      .place_for_directive = place_for_directive,
      .host_write = frames_of(process, record->host_write),
      .name = variable_name(process, record),
      .library = function_name(process->profile->storage, process_text(process, record->library)),
      .by_kernel = record->by_kernel,
      .object_end =
          ((int64_t)record->bytes - view->origin) / (int64_t)MAX(view->shape.element_size, 1),
      .count = record->count,
      .writes = record->writes,
      .after_unmap = record->after_unmap,
      .affected = in_elements(view, record->range),
      .origin_moves = view->origin_moves,
      .member = member,
      .clobbered_bytes = record->bytes,
      .clobbers_all = record->longest_run == (uint64_t)extent_size(record->range)};
  return describe_fault(process->profile->storage, &fault);
}

void describe_faults(const struct process *process) {
  for (const struct fault_record *record = NULL;
       (record = process_next(process, RECORD_FAULT, record));) {
    const struct site_view *view = process_view(process, record->site);
    struct finding *finding = view && record->count && is_real(process, record, view)
                                  ? finding_for(process, record, view)
                                  : NULL;
    if (finding)
      g_ptr_array_add(process->profile->findings, finding);
  }
}
