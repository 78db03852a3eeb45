/* A document in each of its output formats. */
#pragma once

#include "model/document.h"
#include "report/page.h"

enum format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON, FORMAT_MARKDOWN, FORMAT_HTML, FORMAT_SARIF };

/* In the order of `enum format`, and ending with NULL. */
extern const char *const format_names[];

struct report_style {
  enum format format;
  bool colour;
  gboolean everything; /* No long list is cut short. */
};

GString *report_render(const json_t *document, struct report_style style);

/* What each kind of document provides. */
void results_page(struct page *page, const json_t *results, bool everything);
void results_csv(GString *out, const json_t *results);
void profile_page(struct page *page, const json_t *profile, bool everything);
void profile_csv(GString *out, const json_t *profile);
json_t *profile_sarif(const json_t *profile);
void difference_page(struct page *page, const json_t *difference, bool everything);
void difference_csv(GString *out, const json_t *difference);
