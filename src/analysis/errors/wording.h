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
  const char *verb;                /* "reads" or "writes". */
  const char *place, *other_place; /* Of the two sites, as seen from the finding. */
};

/* Each sets the finding's message and cure. */
typedef void error_wording(const struct error_draft *draft);
error_wording word_overrun, word_extension, word_host_pointer, word_pointer_member,
    word_uninitialized, word_stale_device, word_stale_host, word_stale_download, word_clobbering;

G_GNUC_PRINTF(2, 3) void draft_message(const struct error_draft *draft, const char *format, ...);
G_GNUC_PRINTF(2, 3) void draft_cure(const struct error_draft *draft, const char *format, ...);

/* Whether the site is a clause that the user could write otherwise. */
bool draft_can_suggest(const struct error_draft *draft);
/* Sets the suggestion, and a cure that says to write it. */
void draft_suggest(const struct error_draft *draft, enum map_type type, const char *item);
