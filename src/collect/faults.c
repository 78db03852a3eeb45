#include "collect/faults.h"

#include "analysis/errors/errors.h"
#include "collect/evidence.h"
#include "collect/names.h"

enum { LARGEST_PADDING = 15 };

/* The member of an element at an offset from the runtime's base; NULL for padding. */
static char *member_at(const struct site_view *view, int64_t offset) {
  size_t size = view->shape.element_size;
  return size ? shape_member_at(&view->shape, (size_t)(offset - view->origin) % size) : NULL;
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

static bool is_real(const struct fault_record *fault, const struct site_view *view,
                    const struct profile *profile) {
  /* Code without hooks may have written what seems unwritten. */
  if (fault->kind == CLOBBERED)
    return profile_saw_all_kernels(profile) && !clobbers_only_padding(fault, view);
  if (fault->kind == UNINITIALIZED)
    return profile_saw_all_kernels(profile) && !shape_has_bit_fields(&view->shape);
  return true;
}

static struct finding *finding_for(const struct process *process, const struct fault_record *record,
                                   const struct site_view *view) {
  const struct site_view *other = process_view(process, record->other);
  g_autofree char *member =
      record->kind == HOST_POINTER_IN_STRUCT ? member_at(view, record->range.first) : NULL;
  const struct seen_fault fault = {.kind = record->kind,
                                   .site = view->site,
                                   .other = other ? other->site : NULL,
                                   .access = place_of_call(process, record->access),
                                   .count = record->count,
                                   .writes = record->writes,
                                   .after_unmap = record->after_unmap,
                                   .affected = in_elements(view, record->range),
                                   .member = member,
                                   .clobbered_bytes = record->bytes,
                                   .clobbers_all =
                                       record->longest_run == (uint64_t)extent_size(record->range)};
  return describe_fault(process->profile->storage, &fault);
}

void describe_faults(const struct process *process) {
  for (const struct fault_record *record = NULL;
       (record = process_next(process, RECORD_FAULT, record));) {
    const struct site_view *view = process_view(process, record->site);
    struct finding *finding = view && record->count && is_real(record, view, process->profile)
                                  ? finding_for(process, record, view)
                                  : NULL;
    if (finding)
      g_ptr_array_add(process->profile->findings, finding);
  }
}
