/* Accesses and maps that go past a mapped range. */
#include "analysis/clause_text.h"
#include "analysis/errors/wording.h"

#include <inttypes.h>

static void word_plain_overrun(const struct error_draft *draft) {
  draft_message(draft, "a kernel %s %s, outside %s from %s", draft->verb, draft->elements,
                draft->subject, draft->place);
  if (draft->site->has_gaps && !draft->site->row_elements) {
    draft_cure(draft,
               "%s has a stride, and a map takes only contiguous data; map a copy of it, or "
               "declare it contiguous if it is a dummy argument",
               draft->site->variable);
    return;
  }
  if (!is_editable(draft->site) || !draft->site->row_elements || draft->fault->origin_moves) {
    draft_cure(draft, "fix the index, or make the %s larger",
               is_editable(draft->site) ? "section" : "allocation");
    return;
  }
  struct extent wider = extent_union(draft->mapped, draft->fault->affected);
  draft_suggest(draft, draft->site, draft->site->map_type,
                section_text(draft->storage, draft->site, wider));
  draft_cure(draft, "if the index is right and the host's array is that large, write %s at %s",
             draft->finding->suggestion, draft->place);
}

void word_overrun(const struct error_draft *draft) {
  const struct evidence *evidence = draft->site->evidence;
  draft->finding->used = range_of(
      extent_union(draft->fault->affected, evidence ? evidence->usage.used : (struct extent){0}));
  if (draft->site->origin == FROM_DIRECTIVE) {
    draft_message(draft, "the kernel at %s %s device memory far from anything that is mapped",
                  draft->place, draft->verb);
    draft_cure(draft, "check the indices and the sections' lower bounds");
  } else {
    word_plain_overrun(draft);
  }
}

void word_extension(const struct error_draft *draft) {
  const struct site *first = draft->fault->other;
  draft_message(draft, "%s reaches past %s, which is on the device since %s", draft->subject,
                first ? site_subject(first) : "the part", draft->other_place);
  draft_blame(draft, first);
  draft_cure(draft, "make the range at %s large enough for every later use", draft->other_place);
}

void word_long_section(const struct error_draft *draft) {
  const struct seen_fault *fault = draft->fault;
  struct extent object = {MIN(draft->mapped.first, fault->object_end), fault->object_end};
  draft->finding->affected = range_of((struct extent){fault->object_end, fault->affected.end});
  draft->finding->allocated = fault->array ? fault->array->allocated : draft->finding->allocated;
  if (draft->site->origin == FROM_API) {
    draft_message(draft, "%s copies %" PRId64 " bytes, and the host's array%s ends after %" PRId64,
                  draft->site->expression, extent_size(fault->affected),
                  draft_at_stack(draft, " from", draft->finding->allocated), fault->object_end);
    draft_cure(draft, "check the length and the offsets, which count bytes");
    return;
  }
  const char *allocated = draft_at_stack(draft, " from", draft->finding->allocated);
  if (fault->origin_moves)
    draft_message(draft, "%s goes past the end of the host's array%s", draft->subject, allocated);
  else
    draft_message(draft,
                  "%s is longer than the host's array: it names %s, and the array%s ends after %s",
                  draft->subject, draft->elements, allocated,
                  section_text(draft->storage, draft->site, object));
  draft_cure(draft, "shorten the section, which is written %s, or make the array larger",
             draft->site->language == FORTRAN ? "(first:last)" : "[first:length]");
}

void word_early_section(const struct error_draft *draft) {
  draft_message(draft, "%s begins before the host's array: %s lies outside it", draft->subject,
                draft->elements);
  draft_cure(draft, "raise the section's lower bound, or leave room before the pointer");
}
