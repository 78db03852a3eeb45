#include "analysis/errors/errors.h"

#include "analysis/clause_text.h"
#include "analysis/errors/wording.h"

static const struct {
  enum finding_kind kind;
  error_wording *word;
} wordings[] = {[ACCESS_OUT_OF_RANGE] = {OUT_OF_RANGE, word_overrun},
                [MAP_OUT_OF_RANGE] = {OUT_OF_RANGE, word_extension},
                [HOST_POINTER] = {UNMAPPED_ACCESS, word_host_pointer},
                [HOST_POINTER_IN_STRUCT] = {UNMAPPED_ACCESS, word_pointer_member},
                [UNINITIALIZED] = {UNINITIALIZED_READ, word_uninitialized},
                [STALE_ON_DEVICE] = {STALE_DATA, word_stale_device},
                [STALE_ON_HOST] = {STALE_DATA, word_stale_host},
                [STALE_DOWNLOAD] = {STALE_DATA, word_stale_download},
                [CLOBBERED] = {CLOBBERED_HOST_DATA, word_clobbering},
                [SECTION_PAST_OBJECT] = {OUT_OF_RANGE, word_long_section},
                [SECTION_BEFORE_OBJECT] = {OUT_OF_RANGE, word_early_section},
                [DEVICE_MEMORY_FREED_BY_HOST] = {WRONG_ADDRESS_SPACE, word_freed_device_memory},
                [HOST_MEMORY_AS_DEVICES] = {WRONG_ADDRESS_SPACE, word_host_memory_as_devices},
                [HOST_FUNCTION] = {UNMAPPED_ACCESS, word_host_function},
                [UNMAPPED_LINK_VARIABLE] = {UNMAPPED_ACCESS, word_link_variable},
                [FREED_HOST_MEMORY] = {FREED_WHILE_MAPPED, word_freed},
                [DEVICE_MEMORY_ON_HOST] = {WRONG_ADDRESS_SPACE, word_device_memory_on_host},
                [OTHER_DEVICES_MEMORY] = {WRONG_ADDRESS_SPACE, word_other_devices_memory},
                [RELEASED_DEVICE_MEMORY] = {WRONG_ADDRESS_SPACE, word_released_memory},
                [LOST_SCALAR_WRITE] = {LOST_WRITE, word_lost_write},
                [UNSYNCHRONIZED] = {UNSYNCHRONIZED_ACCESS, word_unsynchronized}};

static const char *elements_text(struct storage *storage, const struct seen_fault *fault,
                                 const char *subject) {
  const struct site *site = fault->site;
  struct extent extent = fault->affected;
  if (fault->origin_moves)
    return storage_printf(storage, "part of %s", site->variable);
  if (site->origin == FROM_API)
    return storage_printf(storage, "%s of %s", section_text(storage, site, extent), subject);
  if (site->row_elements)
    return section_text(storage, site, extent);
  if (site->element_size && extent.first == 0 && extent.end == 1)
    return subject;
  return storage_printf(storage, "%s (%s)", subject, section_text(storage, site, extent));
}

/* A call such as omp_target_alloc() has no variable but the one that its result is assigned to. */
static const char *assigned_variable(struct storage *storage, const struct site *site) {
  g_autoptr(GRegex) assignment =
      g_regex_new("([A-Za-z_][\\w.>-]*)\\s*=[^=;]*_alloc", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  g_autofree char *name =
      site->origin == FROM_API && g_regex_match(assignment, site->place.source, 0, &match)
          ? g_match_info_fetch(match, 1)
          : NULL;
  return name ? storage_text(storage, name) : site->variable;
}

struct finding *describe_fault(struct storage *storage, const struct seen_fault *fault) {
  if (fault->kind >= G_N_ELEMENTS(wordings))
    return NULL;
  const struct site *site = fault->site, *other = fault->other;
  struct finding *finding = finding_new(storage, wordings[fault->kind].kind, site);
  const struct site *placed = site->place.line ? site
                              : other          ? other
                              : fault->kernel  ? fault->kernel
                                               : site;
  /* A call has no variable of its own, but the array that it works on may have a name. */
  bool has_array = site->origin == FROM_API && fault->array && *fault->array->name;
  finding->variable = has_array ? fault->array->name : assigned_variable(storage, site);
  finding->directive.place = placed->place;
  finding->place = fault->access.line ? fault->access : finding->directive.place;
  finding->count = fault->count;
  finding->stack = fault->stack;
  const char *subject = site->origin != FROM_API ? site_subject(site)
                        : *finding->variable
                            ? finding->variable
                            : storage_printf(storage, "the memory of %s", site->expression);

  struct extent mapped = site->evidence ? site->evidence->usage.mapped : (struct extent){0};
  if (!extent_is_empty(mapped)) {
    finding->mapped = range_of(mapped);
    finding->affected = range_of(fault->affected);
  }
  /* Of a single struct, the member says more than the range. */
  const char *member = fault->member && *fault->member == '.' && extent_size(mapped) == 1 &&
                               fault->kind != HOST_POINTER_IN_STRUCT
                           ? member_expression(storage, site, mapped, fault->member)
                           : NULL;
  wordings[fault->kind].word(&(struct error_draft){
      .storage = storage,
      .fault = fault,
      .site = site,
      .finding = finding,
      .mapped = mapped,
      .subject = subject,
      .elements = member ? member : elements_text(storage, fault, subject),
      .who = fault->by_kernel     ? "a kernel"
             : *fault->library    ? fault->library
             : fault->access.line ? "the host"
                                  : "a copy",
      .verb = fault->writes ? "writes" : "reads",
      .place = place_seen_from(storage, &finding->place, &site->place),
      .other_place = place_seen_from(storage, &finding->place, other ? &other->place : &NO_PLACE)});
  return finding;
}
