/* Reads and copies of values that are missing or out of date. */
#include "analysis/errors/wording.h"

/* `words` and a place, or nothing where the place is not known. */
static const char *phrase_if(const struct error_draft *draft, bool known, const char *words,
                             const char *place) {
  return known ? storage_printf(draft->storage, "%s %s", words, place) : "";
}

void word_uninitialized(const struct error_draft *draft) {
  enum map_type type = draft->site->map_type;
  draft_message(
      draft, "a kernel reads %s, which nothing has filled since %s put it on the device%s",
      draft->elements, draft->place,
      phrase_if(draft, draft->fault->other, "; it was present, so nothing was copied by the map at",
                draft->other_place));
  if (draft_can_suggest(draft) && !map_type_copies(type, UP))
    draft_suggest(draft, map_type_copying(true, map_type_copies(type, DOWN)), draft->subject);
  else
    draft_cure(draft, "copy or write the data before a kernel reads it");
}

void word_stale_device(const struct error_draft *draft) {
  const struct site *skipped = draft->fault->other;
  if (skipped) {
    draft_message(draft,
                  "a kernel reads an old %s: it has changed elsewhere, and the map at %s copied "
                  "nothing because it was already present",
                  draft->elements, draft->other_place);
    draft_cure(draft,
               "add 'always' to that map, or put '#pragma omp target update to(%s)' before it",
               site_subject(skipped));
    return;
  }
  draft_message(
      draft, "a kernel reads an old %s: it has changed elsewhere since it was put on the device%s",
      draft->elements, phrase_if(draft, draft->site->place.line, " at", draft->place));
  draft_cure(draft, "put '#pragma omp target update to(%s)' between the change and the kernel",
             draft->subject);
}

static void word_lost_result(const struct error_draft *draft) {
  const struct site *site = draft->site;
  draft_message(draft,
                "an old %s is read: a kernel changed it, and the mapping from %s ended without "
                "bringing it back",
                draft->elements, draft->place);
  if (draft_can_suggest(draft) && site->directive != TARGET_ENTER_DATA &&
      !map_type_copies(site->map_type, DOWN))
    draft_suggest(draft, map_type_copying(map_type_copies(site->map_type, UP), true),
                  draft->subject);
  else
    draft_cure(draft,
               "unmap it with 'from', or put '#pragma omp target update from(%s)' before that",
               draft->subject);
}

void word_stale_host(const struct error_draft *draft) {
  if (draft->fault->after_unmap) {
    word_lost_result(draft);
    return;
  }
  draft_message(draft, "the host reads an old %s: a kernel has changed the device's copy%s%s",
                draft->elements, phrase_if(draft, draft->site->place.line, " from", draft->place),
                phrase_if(draft, draft->fault->other,
                          ", and as it stays present, nothing came back by the map at",
                          draft->other_place));
  draft_cure(draft, "put '#pragma omp target update from(%s)' before the read", draft->subject);
}

void word_stale_download(const struct error_draft *draft) {
  draft_message(draft,
                "%s comes back with old values, over what the host has written since it was sent",
                draft->elements);
  draft_cure(draft, "put '#pragma omp target update to(...)' after the host's writes, or do not "
                    "bring these elements back");
}

void word_clobbering(const struct error_draft *draft) {
  draft->finding->bytes = draft->fault->clobbered_bytes;
  draft_message(draft, "%s%s is overwritten with device memory that nothing wrote",
                draft->fault->clobbers_all ? "" : "part of ", draft->elements);
  draft_cure(draft, "bring back only what kernels write, or send the data first");
}
