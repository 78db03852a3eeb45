/* The parts of a profile's page. Each shows at most `limit` rows. */
#pragma once

#include "model/profile.h"
#include "report/page.h"

/* Arrays that need the same thing share a row, unless `one_each`. */
void write_arrays(struct page *page, const struct profile *profile, bool one_each);
void write_sites(struct page *page, const GPtrArray *sites, size_t limit);
/* With fewer than two ranks it writes nothing. */
void write_ranks(struct page *page, const struct profile *profile, size_t limit);
/* As diagnostics, without the suppressed ones. With no limit, none stands for others. */
void write_findings(struct page *page, const GPtrArray *findings, size_t limit);
/* A figure of arrays against kernels. */
void write_history(struct page *page, const struct profile *profile, size_t limit);
/* A figure of each audited array's mapped, read and written ranges. */
void write_strips(struct page *page, const GPtrArray *sites, size_t limit);

/* For a sorted list that is cut down to its two ends, `limit` rows in all. */
static inline bool is_left_out(size_t index, size_t count, size_t limit) {
  return index >= limit / 2 && index + limit / 2 < count;
}
