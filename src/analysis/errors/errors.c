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
                [CLOBBERED] = {CLOBBERED_HOST_DATA, word_clobbering}};

static const char *elements_text(struct storage *storage, const struct site *site,
                                 struct extent extent) {
  if (site->row_elements)
    return section_text(storage, site, extent);
  if (site->element_size && extent.first == 0 && extent.end == 1)
    return site_subject(site);
  return storage_printf(storage, "%s (%s)", site_subject(site),
                        section_text(storage, site, extent));
}

struct finding *describe_fault(struct storage *storage, const struct seen_fault *fault) {
  if (fault->kind >= G_N_ELEMENTS(wordings))
    return NULL;
  const struct site *site = fault->site, *other = fault->other;
  struct finding *finding = finding_new(storage, wordings[fault->kind].kind, site);
  finding->directive.place = site->place.line || !other ? site->place : other->place;
  finding->place = fault->access.line ? fault->access : finding->directive.place;
  finding->count = fault->count;

  struct extent mapped = site->evidence ? site->evidence->usage.mapped : (struct extent){0};
  if (!extent_is_empty(mapped)) {
    finding->mapped = range_of(mapped);
    finding->affected = range_of(fault->affected);
  }
  wordings[fault->kind].word(&(struct error_draft){
      .storage = storage,
      .fault = fault,
      .site = site,
      .finding = finding,
      .mapped = mapped,
      .subject = site_subject(site),
      .elements = elements_text(storage, site, fault->affected),
      .verb = fault->writes ? "writes" : "reads",
      .place = place_seen_from(storage, &finding->place, &site->place),
      .other_place = place_seen_from(storage, &finding->place, other ? &other->place : &NO_PLACE)});
  return finding;
}
