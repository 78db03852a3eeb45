/* Accesses and maps that go past a mapped range. */
#include "analysis/clause_text.h"
#include "analysis/errors/wording.h"

static void word_plain_overrun(const struct error_draft *draft) {
  draft_message(draft, "a kernel %s %s, outside %s from %s", draft->verb, draft->elements,
                draft->subject, draft->place);
  if (!draft_can_suggest(draft) || !draft->site->row_elements) {
    draft_cure(draft, "fix the index, or make the %s larger",
               draft_can_suggest(draft) ? "section" : "allocation");
    return;
  }
  struct extent wider = extent_union(draft->mapped, draft->fault->affected);
  draft_suggest(draft, draft->site->map_type, section_text(draft->storage, draft->site, wider));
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
  } else if (draft->fault->after_unmap) {
    draft_message(draft, "a kernel %s %s after the memory from %s was unmapped or freed",
                  draft->verb, draft->elements, draft->place);
    draft_cure(draft, "keep it on the device until its last use");
  } else {
    word_plain_overrun(draft);
  }
}

void word_extension(const struct error_draft *draft) {
  const struct site *first = draft->fault->other;
  draft_message(draft, "%s reaches past %s, which is on the device since %s", draft->subject,
                first ? site_subject(first) : "the part", draft->other_place);
  draft_cure(draft, "make the range at %s large enough for every later use", draft->other_place);
}
