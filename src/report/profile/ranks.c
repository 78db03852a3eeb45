/* What each MPI rank moved, and the imbalance between them. */
#include "base/basics.h"
#include "report/profile/parts.h"
#include "text/units.h"

#include <inttypes.h>

static int by_bytes(const void *left, const void *right) {
  const struct process_totals *a = *(struct process_totals *const *)left,
                              *b = *(struct process_totals *const *)right;
  return compare_counts(bytes_moved(&b->counts), bytes_moved(&a->counts));
}

/* One sum for each rank, heaviest first. */
static GPtrArray *ranks_of(const struct profile *profile) {
  GPtrArray *ranks = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) by_rank = g_hash_table_new(g_int64_hash, g_int64_equal);
  FOR_EACH(const struct process_totals, process, profile->processes) {
    if (!process->rank.known)
      continue;
    struct process_totals *sum = g_hash_table_lookup(by_rank, &process->rank.value);
    if (!sum) {
      sum = g_new0(struct process_totals, 1);
      sum->rank = process->rank;
      g_ptr_array_add(ranks, sum);
      g_hash_table_insert(by_rank, &sum->rank.value, sum);
    }
    counts_add(&sum->counts, &process->counts);
    sum->seconds += process->seconds;
  }
  g_ptr_array_sort(ranks, by_bytes);
  return ranks;
}

void write_ranks(struct page *page, const struct profile *profile, size_t limit) {
  static const struct column columns[] = {{"rank", NUMBER},
                                          {"to device", NUMBER},
                                          {"from device", NUMBER},
                                          {"time", NUMBER},
                                          {"bytes moved", BAR}};
  g_autoptr(GPtrArray) ranks = ranks_of(profile);
  size_t count = ranks->len;
  if (count < 2)
    return;
  const struct process_totals *heaviest = ranks->pdata[0], *lightest = ranks->pdata[count - 1];
  double most = (double)bytes_moved(&heaviest->counts),
         least = (double)bytes_moved(&lightest->counts), mean = 0;
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  for (size_t i = 0; i < count; i++) {
    const struct process_totals *rank = ranks->pdata[i];
    mean += (double)bytes_moved(&rank->counts) / (double)count;
    if (is_left_out(i, count, limit))
      continue;
    table_text(&table, PLAIN, label_of("%" PRIu64, rank->rank.value).text);
    table_text(&table, PLAIN, as_bytes(rank->counts.h2d_bytes).text);
    table_text(&table, PLAIN, as_bytes(rank->counts.d2h_bytes).text);
    table_text(&table, PLAIN, as_seconds(rank->seconds).text);
    table_bar(&table, PLAIN, (double)bytes_moved(&rank->counts), most);
  }
  page_heading(page, "%s%s", as_plural(count, "rank", "ranks").text,
               count > limit ? ": the heaviest and the lightest" : "");
  page_table(page, &table);
  if (most == least)
    page_paragraph(page, PLAIN, "No imbalance: every rank moves the same.");
  else
    page_paragraph(page, PLAIN,
                   "Imbalance: rank %" PRIu64 " moves %s the mean, and rank %" PRIu64 " moves %s.",
                   heaviest->rank.value, as_ratio(most / mean).text, lightest->rank.value,
                   as_ratio(least / mean).text);
}
