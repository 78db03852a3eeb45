/* What the files that word errors share. */
#pragma once

#include "analysis/errors/errors.h"

/* A fault, its finding, and the phrases that most of its sentences need. */
struct error_draft {
  struct storage *storage;
  const struct seen_fault *fault;
  const struct site *site;
  struct finding *finding;
  struct extent mapped;
  const char *subject;             /* "a[0:n]". */
  const char *elements;            /* The affected ones, "a[100:1]". */
  const char *who;                 /* "a kernel", "the host", or a library's function. */
  const char *verb;                /* "reads" or "writes". */
  const char *place, *other_place; /* Of the two sites, as seen from the finding. */
};

/* Each sets the finding's message and cure. */
typedef void error_wording(const struct error_draft *draft);
error_wording word_overrun, word_extension, word_host_pointer, word_pointer_member,
    word_uninitialized, word_stale_device, word_stale_host, word_stale_download, word_clobbering,
    word_long_section, word_early_section, word_freed_device_memory, word_host_memory_as_devices,
    word_host_function, word_link_variable, word_freed, word_device_memory_on_host,
    word_other_devices_memory, word_released_memory, word_lost_write, word_unsynchronized;

G_GNUC_PRINTF(2, 3) void draft_message(const struct error_draft *draft, const char *format, ...);
G_GNUC_PRINTF(2, 3) void draft_cure(const struct error_draft *draft, const char *format, ...);

/* "rows[i].items", "grid->items" or "grid.items", for the member ".items". */
const char *member_expression(struct storage *storage, const struct site *site,
                              struct extent mapped, const char *member);

/* Whether a site is a clause that the user could write otherwise. */
static inline bool is_editable(const struct site *site) {
  return site && site->origin == FROM_CLAUSE && site->map_type != FIRSTPRIVATE_MAP;
}

/* Makes `site` the directive to change, with a cure that says to write this clause there. */
void draft_suggest(const struct error_draft *draft, const struct site *site, enum map_type type,
                   const char *item);
/* The same for a clause that is to be added to a directive. */
void draft_suggest_new(const struct error_draft *draft, const struct site *site, enum map_type type,
                       const char *item);
void draft_blame(const struct error_draft *draft, const struct site *site);

/* "line 9", or with its file if that is another than the finding's. */
const char *draft_place(const struct error_draft *draft, const struct site *site);
/* `words` and the innermost place of a stack, or nothing if it is empty. */
const char *draft_at_stack(const struct error_draft *draft, const char *words,
                           const GPtrArray *stack);
/* `words` and a site's place, or nothing if that is not known. */
const char *draft_at_site(const struct error_draft *draft, const char *words,
                          const struct site *site);

/* "before line 9", for the call in a site's function that led to the fault, or else for itself. */
const char *draft_before_call(const struct error_draft *draft, const struct site *site);

/* A cure that puts a data directive before the fault's access. It names the array as a clause in
 * that function does, or else in a caller's, so that it compiles. `start` is the text up to that
 * name, as "update to(".
 */
void draft_insert_before(const struct error_draft *draft, const char *start);
