/* Reads and copies of values that are missing or out of date. */
#include "analysis/errors/wording.h"

#include <inttypes.h>

static const char *directive_name(const struct site *site) {
  return site->directive == TARGET_UPDATE      ? "update"
         : site->directive == TARGET_EXIT_DATA ? "exit"
                                               : "map";
}

static bool on_other_device(const struct site *site, const struct site *other) {
  return other && other->device != site->device;
}

/* Why the culprit copied nothing, as the end of a sentence. */
static const char *missed_copy(const struct error_draft *draft, int direction) {
  const struct site *culprit = draft->fault->culprit;
  if (!culprit)
    return "";
  draft_blame(draft, culprit);
  const char *reason = direction == UP ? "it was already present" : "it stayed present";
  if (draft->fault->cause == FOUND_ABSENT)
    reason =
        on_other_device(draft->site, culprit)
            ? storage_printf(draft->storage,
                             "it is for device %" PRIu64 ", and the data is on device %" PRIu64,
                             culprit->device, draft->site->device)
            : "the data was not present then";
  else if (culprit->directive == TARGET_EXIT_DATA)
    reason = "it only lowered the reference count";
  return storage_printf(draft->storage, ", and the %s at %s copied nothing because %s",
                        directive_name(culprit), draft_place(draft, culprit), reason);
}

/* Returns whether the culprit could be made to copy. */
static bool cure_missed_copy(const struct error_draft *draft) {
  const struct site *culprit = draft->fault->culprit;
  if (!is_editable(culprit))
    return false;
  if (draft->fault->cause == FOUND_ABSENT && on_other_device(draft->site, culprit)) {
    draft_cure(draft, "give the %s at %s the same device clause as %s", directive_name(culprit),
               draft_place(draft, culprit), draft->place);
    return true;
  }
  /* With both directions, 'always' would also make the copy that must not be. */
  if (draft->fault->cause != FOUND_PRESENT || culprit->map_type == TOFROM_MAP)
    return false;
  struct site always = *culprit;
  always.modifiers = storage_printf(draft->storage, "always%s%s", *culprit->modifiers ? ", " : "",
                                    culprit->modifiers);
  draft_suggest(draft, &always, culprit->map_type, site_subject(culprit));
  return true;
}

void word_uninitialized(const struct error_draft *draft) {
  enum map_type type = draft->site->map_type;
  draft_message(draft,
                "a kernel reads %s, which nothing has filled since %s put it on the device%s",
                draft->elements, draft->place, missed_copy(draft, UP));
  if (is_editable(draft->site) && !map_type_copies(type, UP) && !draft->fault->culprit)
    draft_suggest(draft, draft->site, map_type_copying(true, map_type_copies(type, DOWN)),
                  draft->subject);
  else if (!is_editable(draft->site))
    draft_cure(draft, "copy or write the data before a kernel reads it");
  else if (!cure_missed_copy(draft))
    draft_insert_before(draft, "update to(");
}

/* Who made the newer value. */
static const char *writer(const struct error_draft *draft) {
  const struct site *kernel = draft->fault->kernel;
  if (!kernel)
    return draft->fault->kind == STALE_ON_HOST
               ? "a kernel"
               : storage_printf(draft->storage, "the host%s",
                                draft_at_stack(draft, " at", draft->fault->host_write));
  const char *device =
      on_other_device(draft->site, kernel)
          ? storage_printf(draft->storage, ", on device %" PRIu64 ",", kernel->device)
          : "";
  return storage_printf(draft->storage, "the kernel%s%s", draft_at_site(draft, " at", kernel),
                        device);
}

void word_stale_device(const struct error_draft *draft) {
  if (draft->fault->cause == LEFT_OVER) {
    draft_message(draft,
                  "a kernel reads %s, and gets the values of an earlier array at the same address, "
                  "which %s mapped and nothing unmapped",
                  draft->elements, draft->place);
    draft_cure(draft, "unmap each array before its memory is freed or goes out of scope");
    return;
  }
  draft_message(draft,
                "a kernel reads an old %s: %s has changed it since it was put on the device%s%s",
                draft->elements, writer(draft), draft_at_site(draft, " at", draft->site),
                missed_copy(draft, UP));
  if (on_other_device(draft->site, draft->fault->kernel))
    draft_cure(draft,
               "bring it back from device %" PRIu64 ", and then update it on device %" PRIu64,
               draft->fault->kernel->device, draft->site->device);
  else if (!cure_missed_copy(draft))
    draft_insert_before(draft, "update to(");
}

static void word_overwritten_results(const struct error_draft *draft) {
  const struct site *culprit = draft->fault->culprit;
  draft_blame(draft, culprit);
  draft_message(draft,
                "%s reads an old %s: %s changed it, and the %s at %s sent the host's values over "
                "those results",
                draft->who, draft->elements, writer(draft), directive_name(culprit),
                draft_place(draft, culprit));
  draft_cure(draft,
             "send only the elements that the host has changed, or put '#pragma omp target update "
             "from(%s)' before the host changes them",
             is_editable(culprit) ? site_subject(culprit) : draft->subject);
}

static void cure_ended_mapping(const struct error_draft *draft) {
  const struct site *site = draft->site, *ender = draft->fault->culprit,
                    *later = draft->fault->other;
  bool deletes = ender && ender->map_type == DELETE_MAP;
  if (draft->fault->cause == FOUND_ABSENT && !on_other_device(site, ender))
    draft_cure(draft, "move the %s at %s to where the data is still mapped%s",
               directive_name(ender), draft_place(draft, ender),
               draft_at_site(draft, ", before the end of", later ? later : site));
  else if (cure_missed_copy(draft))
    return;
  else if (deletes && later && map_type_copies(later->map_type, DOWN) && later->directive != TARGET)
    draft_cure(draft,
               "let the directive at %s bring it back: at %s, write 'release' in place of 'delete' "
               "if it has an enter of its own, or else remove it",
               draft_place(draft, later), draft_place(draft, ender));
  else if (is_editable(ender) && ender->directive == TARGET_EXIT_DATA && !deletes &&
           ender->map_type != FROM_MAP)
    draft_suggest(draft, ender, FROM_MAP, site_subject(ender));
  else if (is_editable(ender) && ender->directive == TARGET_EXIT_DATA)
    draft_cure(draft, "put '#pragma omp target update from(%s)' before %s",
               ender->map_type == FROM_MAP ? draft->subject : site_subject(ender),
               draft_place(draft, ender));
  else if (is_editable(site) && site->directive != TARGET_ENTER_DATA &&
           !map_type_copies(site->map_type, DOWN))
    draft_suggest(draft, site, map_type_copying(map_type_copies(site->map_type, UP), true),
                  draft->subject);
  else
    draft_cure(draft,
               "bring it back before its mapping ends, with 'from' or '#pragma omp target update "
               "from(%s)'",
               draft->subject);
}

static void word_lost_result(const struct error_draft *draft) {
  const struct site *ender = draft->fault->culprit;
  if (draft->fault->cause != ENDED_MAPPING)
    draft_message(draft, "%s reads an old %s: %s changed it%s", draft->who, draft->elements,
                  writer(draft), missed_copy(draft, DOWN));
  else if (ender && ender != draft->site)
    draft_message(draft,
                  "%s reads an old %s: %s changed it, and the '%s' at %s ended its mapping without "
                  "bringing it back",
                  draft->who, draft->elements, writer(draft), map_type_name(ender->map_type),
                  draft_place(draft, ender));
  else
    draft_message(
        draft,
        "%s reads an old %s: %s changed it, and the mapping from %s ended without bringing it back",
        draft->who, draft->elements, writer(draft), draft->place);
  draft_blame(draft, ender);
  cure_ended_mapping(draft);
}

void word_stale_host(const struct error_draft *draft) {
  if (draft->fault->cause == OVERWROTE_RESULTS && draft->fault->culprit) {
    word_overwritten_results(draft);
  } else if (draft->fault->after_unmap) {
    word_lost_result(draft);
  } else {
    draft_message(draft, "%s reads an old %s: %s has changed the device's copy%s%s", draft->who,
                  draft->elements, writer(draft), draft_at_site(draft, " from", draft->site),
                  missed_copy(draft, DOWN));
    if (!cure_missed_copy(draft))
      draft_insert_before(draft, "update from(");
  }
}

void word_stale_download(const struct error_draft *draft) {
  const struct site *kernel = draft->fault->kernel;
  draft_message(draft,
                "%s comes back from device %" PRIu64
                " with old values, over what %s has written since it was sent",
                draft->elements, draft->site->device, writer(draft));
  if (on_other_device(draft->site, kernel)) {
    draft_blame(draft, kernel);
    draft_cure(draft, "give the kernel at %s the same device clause as %s",
               draft_place(draft, kernel), draft->place);
  } else {
    draft_cure(draft,
               "put '#pragma omp target update to(%s)' after the host's writes%s, or do not bring "
               "these elements back",
               draft->elements, draft_at_stack(draft, " at", draft->fault->host_write));
  }
}

void word_clobbering(const struct error_draft *draft) {
  const struct site *site = draft->site;
  draft->finding->bytes = draft->fault->clobbered_bytes;
  draft_message(draft, "%s%s is overwritten with device memory that nothing wrote",
                draft->fault->clobbers_all || draft->fault->origin_moves ? "" : "part of ",
                draft->elements);
  if (is_editable(site) && site->map_type == FROM_MAP &&
      (site->directive == TARGET || site->directive == TARGET_DATA))
    draft_cure(draft, "bring back only what kernels write, or write map(tofrom: %s) at %s",
               draft->subject, draft->place);
  else
    draft_cure(draft, "bring back only what kernels write, or send the data first");
}

void word_lost_write(const struct error_draft *draft) {
  const char *name = draft->finding->variable = draft->fault->name;
  draft_message(draft,
                "%s reads the old %s: the kernel at %s assigns to its own copy, because a "
                "scalar without a map clause is firstprivate",
                draft->who, name, draft->place);
  draft_suggest_new(draft, draft->site, TOFROM_MAP, name);
  draft_cure(draft,
             "%s; if its threads add to it, use a reduction, and if the copy is meant, write "
             "firstprivate(%s)",
             draft->finding->cure, name);
}
