/* How a document is to be shown, in whatever format. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct report_style {
  bool colour;
  gboolean everything; /* No long list is cut short. */
  char *source_root;   /* The folder that SARIF's paths start from; NULL for the repository's. */
};

/* How many rows of a list to show, if `usual` is enough as a rule. */
static inline size_t style_limit(struct report_style style, size_t usual) {
  return style.everything ? SIZE_MAX : usual;
}
