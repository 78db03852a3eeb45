/* What the views of profiles share. */
#pragma once

#include "report/report.h"

/* "file.c:9", or the code address where there is no line. */
char *place_text(const json_t *item);

/* A profile's command as one line that a shell would take. */
char *command_text(const json_t *profile);

/* "to: a[0:n]", with a word on where it comes from if the user did not write it. */
char *site_text(const json_t *site);

/* The field that holds a finding's cure: in words if it has them, else the bare clause. */
const char *cure_field(const json_t *finding);

/* Tables of at most `limit` rows. With fewer than two ranks, the second writes nothing. */
void write_sites(struct page *page, const json_t *sites, size_t limit);
void write_ranks(struct page *page, const json_t *profile, size_t limit);

/* Writes findings as diagnostics, at most `limit` of them, and leaves out suppressed ones. */
void write_findings(struct page *page, const json_t *findings, size_t limit);

/* For HTML: each audited array's mapped, read and written ranges. */
void write_strips(struct page *page, const json_t *sites, size_t limit);

/* For a sorted list that is cut down to its two ends, `limit` rows in all. */
static inline bool is_left_out(size_t index, size_t count, size_t limit) {
  return index >= limit / 2 && index + limit / 2 < count;
}
