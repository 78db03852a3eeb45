/* Anything that can be shown or saved. Exactly one member is set. */
#pragma once

#include "model/difference.h"
#include "model/profile.h"
#include "model/results.h"

#define PROFILE_FORMAT "mapwise-profile"
#define RESULTS_FORMAT "mapwise-results"
#define DIFFERENCE_FORMAT "mapwise-diff"
enum { DOCUMENT_VERSION = 1 };

typedef struct document {
  struct profile *profile;
  struct results *results;
  struct difference *difference;
} document_t;

static inline void document_clear(struct document *document) {
  g_clear_pointer(&document->profile, profile_free);
  g_clear_pointer(&document->results, results_free);
  g_clear_pointer(&document->difference, difference_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(document_t, document_clear)
