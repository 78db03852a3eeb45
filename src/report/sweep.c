/* One workload along one axis: times and bytes for each value, and where the winner changes. */
#include "report/chart.h"
#include "report/results.h"

#include <math.h>

/* The rows as a grid. The series are the variants, then the host loop. */
struct grid {
  const char *axis;
  size_t points, variants;
  struct label *labels;
  struct series *seconds, *bytes;
  const json_t **rows; /* [point * variants + variant], NULL where there is none. */
};

static void grid_free(struct grid *grid) {
  for (size_t v = 0; v <= grid->variants; v++) {
    g_free(grid->seconds[v].values);
    g_free(grid->bytes[v].values);
  }
  g_free(grid->seconds);
  g_free(grid->bytes);
  g_free(grid->labels);
  g_free((void *)grid->rows);
}

static void place_row(struct grid *grid, size_t point, const json_t *row) {
  size_t v = 0;
  while (v + 1 < grid->variants && !text_is(row, "variant", grid->seconds[v].name))
    v++;
  grid->rows[point * grid->variants + v] = row;
  grid->labels[point] = as_elements(get_count(row, grid->axis));
  grid->seconds[grid->variants].values[point] = median_of(row, "host_seconds");
  if (!row_is_ok(row))
    return;
  grid->seconds[v].values[point] = median_of(row, "seconds");
  grid->bytes[v].values[point] = get_flag(row, "implicit_traffic") ? 0 : (double)bytes_moved(row);
}

static struct grid grid_of(const json_t *rows, const char *axis) {
  json_auto_t *points = group_by(rows, (const char *[]){axis, NULL});
  json_auto_t *variants = group_by(rows, (const char *[]){"variant", NULL});
  struct grid grid = {axis, json_array_size(points), json_array_size(variants)};
  grid.labels = g_new0(struct label, grid.points);
  grid.rows = g_new0(const json_t *, grid.points *grid.variants);
  grid.seconds = g_new(struct series, grid.variants + 1);
  grid.bytes = g_new(struct series, grid.variants + 1);
  for (size_t v = 0; v <= grid.variants; v++) {
    const json_t *first = json_array_get(json_array_get(variants, v), 0);
    const char *name = first ? get_text(first, "variant") : "host loop";
    grid.seconds[v] = (struct series){name, g_new0(double, grid.points), .is_baseline = !first};
    grid.bytes[v] = (struct series){name, g_new0(double, grid.points)};
  }
  const json_t *point, *row;
  size_t p, i;
  json_array_foreach(points, p, point)
    json_array_foreach(point, i, row)
      place_row(&grid, p, row);
  return grid;
}

/* The fastest variant at a point, or NULL if none ran. */
static const struct series *winner(const struct grid *grid, size_t point) {
  const struct series *best = NULL;
  for (const struct series *next = grid->seconds; next < grid->seconds + grid->variants; next++)
    if (next->values[point] > 0 && (!best || next->values[point] < best->values[point]))
      best = next;
  return best;
}

static void add_cell(struct table *table, const json_t *row, bool times, bool fastest) {
  if (!row_is_ok(row))
    table_text(table, BAD, get_text(row, "status"));
  else if (times)
    table_text(table, fastest ? GOOD : PLAIN, as_seconds(median_of(row, "seconds")).text);
  else if (get_flag(row, "implicit_traffic"))
    table_text(table, QUIET, "implicit");
  else
    table_text(table, PLAIN, as_bytes(bytes_moved(row)).text);
}

static void write_table(struct page *page, const struct grid *grid, bool times) {
  struct table table = table_new(&(struct column){grid->axis, NUMBER}, 1);
  for (size_t v = 0; v <= grid->variants; v++)
    table_add_column(&table, grid->seconds[v].name, NUMBER);
  table_add_column(&table, "winner", TEXT);
  for (size_t p = 0; p < grid->points; p++) {
    const struct series *best = winner(grid, p);
    double host = grid->seconds[grid->variants].values[p];
    table_text(&table, PLAIN, grid->labels[p].text);
    for (size_t v = 0; v < grid->variants; v++)
      add_cell(&table, grid->rows[p * grid->variants + v], times, best == &grid->seconds[v]);
    table_text(&table, QUIET, times && host > 0 ? as_seconds(host).text : "");
    table_text(&table, GOOD, times && best ? best->name : "");
  }
  page_table(page, &table);
}

/* Where two lines meet on a logarithmic axis, between `point` and the next. */
static struct crossing crossing_of(const struct series *a, const struct series *b, size_t point) {
  if (b->values[point] <= 0 || a->values[point + 1] <= 0)
    return (struct crossing){(double)point + 1, b->values[point + 1]};
  double before = log(b->values[point] / a->values[point]);
  double after = log(a->values[point + 1] / b->values[point + 1]);
  double share = before + after > 0 ? before / (before + after) : 0;
  return (struct crossing){(double)point + share,
                           a->values[point] * pow(a->values[point + 1] / a->values[point], share)};
}

/* Whether every run of one variant beat every run of another, or the other did not run. */
static bool wins_clearly(const struct grid *grid, size_t point, const struct series *fast,
                         const struct series *slow) {
  const json_t **rows = &grid->rows[point * grid->variants];
  return slow->values[point] <= 0 ||
         get_real(json_object_get(rows[fast - grid->seconds], "seconds"), "max") <
             get_real(json_object_get(rows[slow - grid->seconds], "seconds"), "min");
}

static GArray *explain_changes(struct page *page, const struct grid *grid) {
  GArray *crossings = g_array_new(false, false, sizeof(struct crossing));
  for (size_t p = 0; p + 1 < grid->points; p++) {
    const struct series *before = winner(grid, p), *after = winner(grid, p + 1);
    if (!before || !after || before == after)
      continue;
    bool clear = wins_clearly(grid, p, before, after) && wins_clearly(grid, p + 1, after, before);
    page_paragraph(page, clear ? PLAIN : QUIET,
                   "The winner changes from %s to %s between %s %s and %s.%s", before->name,
                   after->name, grid->axis, grid->labels[p].text, grid->labels[p + 1].text,
                   clear ? "" : " Their times overlap, so this may be noise.");
    struct crossing crossing = crossing_of(before, after, p);
    g_array_append_val(crossings, crossing);
  }
  if (crossings->len == 0 && winner(grid, 0))
    page_paragraph(page, PLAIN, "The winner does not change: it is %s.", winner(grid, 0)->name);
  return crossings;
}

static struct label format_bytes(double bytes) {
  return as_bytes((uint64_t)fmin(bytes, 0x1p63));
}

static void write_directives(struct page *page, const struct grid *grid) {
  struct table table =
      table_new((struct column[]){{"variant", TEXT}, {"how its data moves", CODE}}, 2);
  for (size_t v = 0; v < grid->variants; v++) {
    table_text(&table, PLAIN, grid->seconds[v].name);
    table_text(&table, QUIET, get_text(grid->rows[v], "directive"));
  }
  page_table(page, &table);
}

/* What stays the same along the axis. */
static void write_setting(struct page *page, const json_t *rows, const char *axis) {
  static const char *const fields[] = {"size", "used", "offset", "steps"};
  const json_t *first = json_array_get(rows, 0),
               *last = json_array_get(rows, json_array_size(rows) - 1);
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
    uint64_t value = get_count(last, fields[i]), size = MAX(get_count(last, "size"), 1);
    if (strcmp(fields[i], axis) == 0 || (value == 0 && strcmp(fields[i], "offset") == 0))
      continue;
    /* Only a share of the size changes along with it. */
    struct label shown = value == get_count(first, fields[i])
                             ? as_elements(value)
                             : label_of("%.3g%%", 100 * (double)value / (double)size);
    g_string_append_printf(text, " --%s %s", fields[i], shown.text);
  }
  page_paragraph(page, QUIET, "With%s%s", text->str,
                 text_is(first, "host_memory", "pinned") ? " --host-memory pinned" : "");
}

static void write_sweep(struct page *page, const json_t *rows, const char *axis) {
  struct grid grid = grid_of(rows, axis);
  const char *workload = get_text(json_array_get(rows, 0), "workload");
  page_heading(page, "%s: time over %s", workload, axis);
  write_setting(page, rows, axis);
  write_table(page, &grid, true);
  g_autoptr(GArray) crossings = explain_changes(page, &grid);
  if (page_is_rich(page)) {
    const struct chart charts[] = {
        {"time", grid.labels, grid.points, grid.seconds, grid.variants + 1, as_seconds, 10,
         (struct crossing *)crossings->data, crossings->len},
        {"bytes moved", grid.labels, grid.points, grid.bytes, grid.variants, format_bytes, 4}};
    charts_write(page->out, charts, G_N_ELEMENTS(charts));
    write_directives(page, &grid);
  }
  page_heading(page, "%s: bytes moved over %s", workload, axis);
  write_table(page, &grid, false);
  results_explain_failures(page, rows);
  grid_free(&grid);
}

/* Merged results can have several rows for one cell, and each repeat goes into a further grid. */
void sweep_section(struct page *page, const json_t *rows, const char *axis) {
  json_auto_t *cells = group_by(rows, (const char *[]){axis, "variant", NULL});
  json_auto_t *grids = json_array();
  json_t *cell, *row, *grid;
  size_t c, i;
  json_array_foreach(cells, c, cell)
    json_array_foreach(cell, i, row) {
      if (i == json_array_size(grids))
        json_array_append_new(grids, json_array());
      json_array_append(json_array_get(grids, i), row);
    }
  json_array_foreach(grids, i, grid)
    write_sweep(page, grid, axis);
}
