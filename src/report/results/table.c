/* The variants of one workload and problem, side by side. */
#include "report/results/sections.h"
#include "text/units.h"

/* What the rows of one table are measured against. */
struct scale {
  const struct result *full, *fastest;
  double most_bytes, most_seconds;
  bool bytes_bar, time_bar;
};

static struct scale scale_of(const GPtrArray *rows) {
  const struct result *first = rows->pdata[0];
  struct scale scale = {.most_seconds = first->host_seconds.median};
  FOR_EACH(const struct result, row, rows) {
    if (row->status != RESULT_OK)
      continue;
    if (g_str_equal(row->variant, "full") && !scale.full)
      scale.full = row;
    if (!scale.fastest || row->seconds.median < scale.fastest->seconds.median)
      scale.fastest = row;
    scale.most_bytes = MAX(scale.most_bytes, (double)bytes_moved(&row->counts));
    scale.most_seconds = MAX(scale.most_seconds, row->seconds.median);
  }
  return scale;
}

static void add_blanks(struct table *table, int count) {
  for (int i = 0; i < count; i++)
    table_text(table, PLAIN, "");
}

static void add_volume(struct table *table, const struct result *row, const struct scale *scale) {
  if (row->implicit_traffic) {
    table_text(table, QUIET, "implicit");
    table_text(table, QUIET, "implicit");
    add_blanks(table, 3);
    return;
  }
  double bytes = (double)bytes_moved(&row->counts),
         full = scale->full ? (double)bytes_moved(&scale->full->counts) : 0;
  table_text(table, PLAIN, as_bytes(row->counts.h2d_bytes).text);
  table_text(table, PLAIN, as_bytes(row->counts.d2h_bytes).text);
  table_text(table, PLAIN, as_count(result_copies(row)).text);
  /* Only moving nothing saves 100%. */
  int saved = full > 0 ? (int)CLAMP(100.5 - 100 * bytes / full, -1e6, bytes > 0 ? 99 : 100) : 0;
  table_text(table, saved > 0 ? GOOD : PLAIN,
             full > 0 && row != scale->full ? label_of("%d%%", saved).text : "");
  table_bar(table, PLAIN, scale->bytes_bar ? bytes : 0, scale->most_bytes);
}

static void add_time(struct table *table, const struct run_times *times, enum tone tone,
                     const struct scale *scale) {
  double median = times->median, full = scale->full ? scale->full->seconds.median : 0;
  double spread = median > 0 ? (times->max - times->min) / 2 / median : 0;
  table_text(table, tone, as_seconds(median).text);
  table_text(table, QUIET, label_of("±%.0f%%", 100 * spread).text);
  table_text(table, tone, full > 0 && median > 0 ? as_ratio(full / median).text : "");
  table_bar(table, tone, scale->time_bar ? median : 0, scale->most_seconds);
}

static void add_row(struct page *page, struct table *table, const struct result *row,
                    const struct scale *scale) {
  table_text(table, PLAIN, row->variant);
  if (row->status == RESULT_UNSUPPORTED) {
    add_blanks(table, 9);
  } else {
    add_volume(table, row, scale);
    add_time(table, &row->seconds, row == scale->fastest ? GOOD : PLAIN, scale);
  }
  uint64_t clobbered = row->clobbered_elements;
  if (row->status != RESULT_OK)
    table_text(table, BAD, row->status == RESULT_WRONG ? "WRONG" : result_status_name(row->status));
  else if (clobbered)
    table_text(table, WARNING, label_of("%s clobbered", as_count(clobbered).text).text);
  else
    table_text(table, PLAIN, "ok");
  table_text(table, QUIET, page_is_rich(page) ? row->directive : "");
}

static void explain_in_place(struct page *page, const struct result *row) {
  if (bytes_moved(&row->in_place))
    page_paragraph(page, QUIET,
                   "%s: %s were staged in %s and used in place; the runtime did not copy them.",
                   row->variant, as_bytes(bytes_moved(&row->in_place)).text,
                   as_plural(copies_made(&row->in_place), "piece", "pieces").text);
}

void comparison_section(struct page *page, const GPtrArray *rows, bool on_gpu) {
  static const struct column columns[] = {
      {"variant", TEXT},    {"to device", NUMBER}, {"from device", NUMBER}, {"copies", NUMBER},
      {"saved", NUMBER},    {"bytes moved", BAR},  {"time", NUMBER},        {"spread", NUMBER},
      {"speed-up", NUMBER}, {"time taken", BAR},   {"result", TEXT},        {"", SECOND_LINE}};
  const struct result *first = rows->pdata[0];
  uint64_t offset = first->offset;
  page_heading(page, "%s: %s of %s elements%s, %s%s%s", first->workload,
               as_elements(first->used).text, as_elements(first->size).text,
               offset ? label_of(" from %s", as_elements(offset).text).text : "",
               as_plural(first->steps, "step", "steps").text,
               first->host_memory == PINNED_MEMORY ? ", pinned arrays" : "",
               first->boost ? ", with boost" : "");

  struct scale scale = scale_of(rows);
  /* A terminal has room for one bar, and on the host device only the bytes carry over to a GPU. */
  scale.bytes_bar = !on_gpu || page_is_rich(page);
  scale.time_bar = on_gpu || page_is_rich(page);
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  FOR_EACH(const struct result, row, rows)
    add_row(page, &table, row, &scale);
  if (first->host_seconds.median > 0) {
    table_text(&table, QUIET, "host loop");
    add_blanks(&table, 5);
    add_time(&table, &first->host_seconds, QUIET, &scale);
    table_text(&table, QUIET, "no offload");
    add_blanks(&table, 1);
  }
  page_table(page, &table);
  FOR_EACH(const struct result, row, rows)
    explain_in_place(page, row);
}
