/* The driver's results: one table for each workload and problem. */
#include "report/results.h"

#include "report/csv.h"
#include "text/units.h"

/* What the rows of one table are measured against. */
struct scale {
  const json_t *full, *fastest;
  double most_bytes, most_seconds;
  bool bytes_bar, time_bar;
};

static struct scale scale_of(const json_t *rows) {
  struct scale scale = {.most_seconds = median_of(json_array_get(rows, 0), "host_seconds")};
  const json_t *row;
  size_t i;
  json_array_foreach(rows, i, row) {
    if (!row_is_ok(row))
      continue;
    if (text_is(row, "variant", "full") && !scale.full)
      scale.full = row;
    if (!scale.fastest || median_of(row, "seconds") < median_of(scale.fastest, "seconds"))
      scale.fastest = row;
    scale.most_bytes = MAX(scale.most_bytes, (double)bytes_moved(row));
    scale.most_seconds = MAX(scale.most_seconds, median_of(row, "seconds"));
  }
  return scale;
}

static void add_blanks(struct table *table, int count) {
  for (int i = 0; i < count; i++)
    table_text(table, PLAIN, "");
}

static void add_volume(struct table *table, const json_t *row, const struct scale *scale) {
  if (get_flag(row, "implicit_traffic")) {
    table_text(table, QUIET, "implicit");
    table_text(table, QUIET, "implicit");
    add_blanks(table, 3);
    return;
  }
  double bytes = (double)bytes_moved(row), full = (double)bytes_moved(scale->full);
  table_text(table, PLAIN, as_bytes(get_count(row, "h2d_bytes")).text);
  table_text(table, PLAIN, as_bytes(get_count(row, "d2h_bytes")).text);
  table_text(table, PLAIN, as_count(copies_made(row)).text);
  /* Only moving nothing saves 100%. */
  int saved = full > 0 ? (int)CLAMP(100.5 - 100 * bytes / full, -1e6, bytes > 0 ? 99 : 100) : 0;
  table_text(table, saved > 0 ? GOOD : PLAIN,
             full > 0 && row != scale->full ? label_of("%d%%", saved).text : "");
  table_bar(table, PLAIN, scale->bytes_bar ? bytes : 0, scale->most_bytes);
}

static void add_time(struct table *table, const json_t *timing, enum tone tone,
                     const struct scale *scale) {
  double median = get_real(timing, "median"), full = median_of(scale->full, "seconds");
  double spread = median > 0 ? (get_real(timing, "max") - get_real(timing, "min")) / 2 / median : 0;
  table_text(table, tone, as_seconds(median).text);
  table_text(table, QUIET, label_of("±%.0f%%", 100 * spread).text);
  table_text(table, tone, full > 0 && median > 0 ? as_ratio(full / median).text : "");
  table_bar(table, tone, scale->time_bar ? median : 0, scale->most_seconds);
}

static void add_row(struct page *page, struct table *table, const json_t *row,
                    const struct scale *scale) {
  table_text(table, PLAIN, get_text(row, "variant"));
  if (text_is(row, "status", "unsupported")) {
    add_blanks(table, 9);
  } else {
    add_volume(table, row, scale);
    add_time(table, json_object_get(row, "seconds"), row == scale->fastest ? GOOD : PLAIN, scale);
  }
  uint64_t clobbered = get_count(row, "clobbered_elements");
  if (!row_is_ok(row))
    table_text(table, BAD, text_is(row, "status", "wrong") ? "WRONG" : get_text(row, "status"));
  else if (clobbered)
    table_text(table, WARNING, label_of("%s clobbered", as_count(clobbered).text).text);
  else
    table_text(table, PLAIN, "ok");
  table_text(table, QUIET, page_is_rich(page) ? get_text(row, "directive") : "");
}

void results_explain_failures(struct page *page, const json_t *rows) {
  const json_t *row, *mismatch;
  size_t i, k;
  json_array_foreach(rows, i, row) {
    if (text_is(row, "status", "unsupported"))
      page_paragraph(page, WARNING, "%s did not run: %s", get_text(row, "variant"),
                     get_text(row, "reason"));
    json_array_foreach(json_object_get(row, "mismatches"), k, mismatch)
      if (json_is_string(mismatch))
        page_paragraph(page, BAD, "%s is wrong: %s", get_text(row, "variant"),
                       json_string_value(mismatch));
  }
}

static void comparison_section(struct page *page, const json_t *rows, bool on_gpu) {
  static const struct column columns[] = {
      {"variant", TEXT},    {"to device", NUMBER}, {"from device", NUMBER}, {"copies", NUMBER},
      {"saved", NUMBER},    {"bytes moved", BAR},  {"time", NUMBER},        {"spread", NUMBER},
      {"speed-up", NUMBER}, {"time taken", BAR},   {"result", TEXT},        {"", SECOND_LINE}};
  const json_t *first = json_array_get(rows, 0), *row;
  uint64_t offset = get_count(first, "offset");
  page_heading(page, "%s: %s of %s elements%s, %s%s", get_text(first, "workload"),
               as_elements(get_count(first, "used")).text,
               as_elements(get_count(first, "size")).text,
               offset ? label_of(" from %s", as_elements(offset).text).text : "",
               as_plural(get_count(first, "steps"), "step", "steps").text,
               text_is(first, "host_memory", "pinned") ? ", pinned arrays" : "");

  struct scale scale = scale_of(rows);
  /* A terminal has room for one bar, and on the host device only the bytes carry over to a GPU. */
  scale.bytes_bar = !on_gpu || page_is_rich(page);
  scale.time_bar = on_gpu || page_is_rich(page);
  struct table table = table_new(columns, G_N_ELEMENTS(columns));
  size_t i;
  json_array_foreach(rows, i, row)
    add_row(page, &table, row, &scale);
  if (json_object_get(first, "host_seconds")) {
    table_text(&table, QUIET, "host loop");
    add_blanks(&table, 5);
    add_time(&table, json_object_get(first, "host_seconds"), QUIET, &scale);
    table_text(&table, QUIET, "no offload");
    add_blanks(&table, 1);
  }
  page_table(page, &table);
  results_explain_failures(page, rows);
}

static bool any_row_has(const json_t *rows, const char *field) {
  const json_t *row;
  size_t i;
  json_array_foreach(rows, i, row)
    if (get_flag(row, field) || get_count(row, field))
      return true;
  return false;
}

/* `compared` says that there is a table of one problem, which has more columns than a sweep's. */
static void write_key(struct page *page, const json_t *results, bool compared) {
  const json_t *rows = json_object_get(results, "results");
  page_heading(page, "How to read this");
  uint64_t repeat = get_count(results, "repeat");
  page_paragraph(
      page, QUIET, "Bytes are measured, for one run of all steps. A time is the median%s.",
      repeat ? label_of(" of %s", as_plural(repeat, "run", "runs").text).text : " of the runs");
  if (compared)
    page_paragraph(
        page, QUIET,
        "A spread is half the range of the runs. Savings and speed-ups are against full.");
  if (any_row_has(rows, "implicit_traffic"))
    page_paragraph(page, QUIET,
                   "implicit: the data crosses the link as kernels touch it, in no "
                   "copy that could be counted.");
  if (compared && any_row_has(rows, "clobbered_elements"))
    page_paragraph(page, QUIET,
                   "clobbered: host elements outside the used range that map(from:) "
                   "overwrote. That is a bug.");
}

/* Merged results name the device and the axis in each row that differs from the document's. */
static const json_t *inherited(const json_t *results, const json_t *row, const char *field) {
  const json_t *own = json_object_get(row, field);
  return own ? own : json_object_get(results, field);
}

/* NULL for a row that is no part of a sweep. */
static const char *axis_of(const json_t *results, const json_t *row) {
  const char *axis = json_string_value(inherited(results, row, "sweep"));
  return axis && *axis ? axis : NULL;
}

static struct label device_label(const json_t *device) {
  return label_of("Device %" PRIu64, get_count(device, "number"));
}

/* What the rows of one table share. Over sizes, `used` and `offset` may be shares of the size. */
static const char *const *fixed_fields(const char *axis) {
  static const char *const one_problem[] = {"workload", "host_memory", "size", "used",
                                            "offset",   "steps",       NULL};
  static const char *const over_steps[] = {"workload", "host_memory", "size",
                                           "used",     "offset",      NULL};
  static const char *const over_used[] = {"workload", "host_memory", "size",
                                          "offset",   "steps",       NULL};
  static const char *const over_size[] = {"workload", "host_memory", "steps", NULL};
  return !axis                        ? one_problem
         : strcmp(axis, "steps") == 0 ? over_steps
         : strcmp(axis, "used") == 0  ? over_used
                                      : over_size;
}

static void write_sections(struct page *page, const json_t *results, const json_t *rows) {
  const json_t *first = json_array_get(rows, 0), *device = inherited(results, first, "device");
  const char *axis = axis_of(results, first);
  bool on_gpu = !text_is(device, "kind", "host");
  if (json_object_get(first, "device"))
    page_heading(page, "%s: %s", device_label(device).text, get_text(device, "name"));
  if (!on_gpu)
    page_paragraph(page, WARNING,
                   "This device is the CPU. The bytes are those that a GPU would "
                   "move; the times are not GPU times.");

  json_auto_t *groups = group_by(rows, fixed_fields(axis));
  const json_t *group;
  size_t i;
  json_array_foreach(groups, i, group)
    if (axis)
      sweep_section(page, group, axis);
    else
      comparison_section(page, group, on_gpu);
}

void results_page(struct page *page, const json_t *results, bool everything) {
  const json_t *device = json_object_get(results, "device"), *rows;
  g_autofree char *title = g_strdup_printf("%s: %s (%s)", device_label(device).text,
                                           get_text(device, "name"), get_text(device, "kind"));
  page->format->begin(page, title);
  json_auto_t *parts =
      group_by(json_object_get(results, "results"), (const char *[]){"device", "sweep", NULL});
  size_t i;
  bool compared = false;
  json_array_foreach(parts, i, rows) {
    write_sections(page, results, rows);
    compared |= !axis_of(results, json_array_get(rows, 0));
  }
  write_key(page, results, compared);
}

void results_csv(GString *out, const json_t *results) {
  static const char *const fields[] = {"workload",
                                       "variant",
                                       "size",
                                       "used",
                                       "offset",
                                       "steps",
                                       "host_memory",
                                       "status",
                                       "h2d_bytes",
                                       "d2h_bytes",
                                       "h2d_transfers",
                                       "d2h_transfers",
                                       "allocations",
                                       "kernels",
                                       "clobbered_elements",
                                       "implicit_traffic",
                                       "seconds.median",
                                       "seconds.min",
                                       "seconds.max",
                                       "first_seconds",
                                       "host_seconds.median",
                                       "device.number",
                                       "device.kind",
                                       "device.name",
                                       "reason",
                                       NULL};
  json_auto_t *rows = json_deep_copy(json_object_get(results, "results"));
  json_t *row;
  size_t i;
  json_array_foreach(rows, i, row)
    json_object_set_new(row, "device", json_deep_copy(inherited(results, row, "device")));
  csv_write(out, rows, fields);
}
