/* What the views of the driver's results share. */
#pragma once

#include "report/report.h"

static inline double median_of(const json_t *row, const char *timing) {
  return get_real(json_object_get(row, timing), "median");
}

static inline bool row_is_ok(const json_t *row) {
  return text_is(row, "status", "ok");
}

/* Says what went wrong in rows that are wrong or did not run. */
void results_explain_failures(struct page *page, const json_t *rows);

void sweep_section(struct page *page, const json_t *rows, const char *axis);
