/* What each MPI rank moved, and the imbalance between them. */
#include "report/profile.h"
#include "text/units.h"

static int by_bytes(const void *left, const void *right) {
  uint64_t a = bytes_moved(*(json_t *const *)left), b = bytes_moved(*(json_t *const *)right);
  return (a < b) - (a > b);
}

/* One sum for each rank, heaviest first. */
static json_t *ranks_of(const json_t *profile) {
  json_auto_t *groups =
      group_by(json_object_get(profile, "processes"), (const char *[]){"rank", NULL});
  json_t *ranks = json_array(), *group, *process;
  size_t g, i;
  json_array_foreach(groups, g, group) {
    if (!json_object_get(json_array_get(group, 0), "rank"))
      continue;
    json_t *rank = json_object();
    json_array_foreach(group, i, process) {
      set_count(rank, "rank", get_count(process, "rank"));
      add_count(rank, "h2d_bytes", get_count(process, "h2d_bytes"));
      add_count(rank, "d2h_bytes", get_count(process, "d2h_bytes"));
      add_real(rank, "seconds", get_real(process, "seconds"));
    }
    json_array_append_new(ranks, rank);
  }
  sort_list(ranks, by_bytes);
  return ranks;
}

void write_ranks(struct page *page, const json_t *profile, size_t limit) {
  static const struct column columns[] = {{"rank", NUMBER},
                                          {"to device", NUMBER},
                                          {"from device", NUMBER},
                                          {"time", NUMBER},
                                          {"bytes moved", BAR}};
  json_auto_t *ranks = ranks_of(profile);
  size_t count = json_array_size(ranks), i;
  if (count < 2)
    return;
  const json_t *heaviest = json_array_get(ranks, 0), *lightest = json_array_get(ranks, count - 1),
               *rank;
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  double mean = 0;
  json_array_foreach(ranks, i, rank) {
    mean += (double)bytes_moved(rank) / (double)count;
    if (is_left_out(i, count, limit))
      continue;
    table_text(&table, PLAIN, label_of("%" PRIu64, get_count(rank, "rank")).text);
    table_text(&table, PLAIN, as_bytes(get_count(rank, "h2d_bytes")).text);
    table_text(&table, PLAIN, as_bytes(get_count(rank, "d2h_bytes")).text);
    table_text(&table, PLAIN, as_seconds(get_real(rank, "seconds")).text);
    table_bar(&table, PLAIN, (double)bytes_moved(rank), (double)bytes_moved(heaviest));
  }
  page_heading(page, "%s%s", as_plural(count, "rank", "ranks").text,
               count > limit ? ": the heaviest and the lightest" : "");
  page_table(page, &table);
  if (bytes_moved(heaviest) == bytes_moved(lightest))
    page_paragraph(page, PLAIN, "No imbalance: every rank moves the same.");
  else
    page_paragraph(page, PLAIN,
                   "Imbalance: rank %" PRIu64 " moves %s the mean, and rank %" PRIu64 " moves %s.",
                   get_count(heaviest, "rank"), as_ratio((double)bytes_moved(heaviest) / mean).text,
                   get_count(lightest, "rank"),
                   as_ratio((double)bytes_moved(lightest) / mean).text);
}
