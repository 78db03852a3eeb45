/* One workload along one axis: times and bytes for each value, and where the winner changes. */
#include "model/groups.h"
#include "report/results/chart.h"
#include "report/results/sections.h"

#include <inttypes.h>
#include <math.h>

/* The rows as a grid. The series are the variants, then the host loop. */
struct sweep_grid {
  enum axis axis;
  size_t points, variants;
  struct label *labels;
  struct series *seconds, *bytes;
  const struct result **rows; /* [point * variants + variant], NULL where there is none. */
};

static void grid_free(struct sweep_grid *grid) {
  for (size_t v = 0; v <= grid->variants; v++) {
    g_free(grid->seconds[v].values);
    g_free(grid->bytes[v].values);
  }
  g_free(grid->seconds);
  g_free(grid->bytes);
  g_free(grid->labels);
  g_free((void *)grid->rows);
}

static char *value_key(const void *row, const void *axis) {
  return g_strdup_printf("%" PRIu64, result_value(row, *(const enum axis *)axis));
}

static char *variant_key(const void *row, const void *unused) {
  return g_strdup(((const struct result *)row)->variant);
}

static char *cell_key(const void *row, const void *axis) {
  g_autofree char *value = value_key(row, axis);
  return g_strconcat(value, " ", ((const struct result *)row)->variant, NULL);
}

static void place_row(struct sweep_grid *grid, size_t point, const struct result *row) {
  size_t v = 0;
  while (v + 1 < grid->variants && !g_str_equal(row->variant, grid->seconds[v].name))
    v++;
  grid->rows[point * grid->variants + v] = row;
  grid->labels[point] = as_elements(result_value(row, grid->axis));
  grid->seconds[grid->variants].values[point] = row->host_seconds.median;
  if (row->status != RESULT_OK)
    return;
  grid->seconds[v].values[point] = row->seconds.median;
  grid->bytes[v].values[point] = row->implicit_traffic ? 0 : (double)bytes_moved(&row->counts);
}

static struct sweep_grid grid_of(const GPtrArray *rows, enum axis axis) {
  g_autoptr(GPtrArray) points = group_by(rows, value_key, &axis);
  g_autoptr(GPtrArray) variants = group_by(rows, variant_key, NULL);
  struct sweep_grid grid = {axis, points->len, variants->len};
  grid.labels = g_new0(struct label, grid.points);
  grid.rows = g_new0(const struct result *, grid.points *grid.variants);
  grid.seconds = g_new(struct series, grid.variants + 1);
  grid.bytes = g_new(struct series, grid.variants + 1);
  for (size_t v = 0; v <= grid.variants; v++) {
    const struct result *first =
        v < grid.variants ? ((GPtrArray *)variants->pdata[v])->pdata[0] : NULL;
    const char *name = first ? first->variant : "host loop";
    grid.seconds[v] = (struct series){name, g_new0(double, grid.points), .is_baseline = !first};
    grid.bytes[v] = (struct series){name, g_new0(double, grid.points)};
  }
  for (size_t p = 0; p < grid.points; p++)
    FOR_EACH(const struct result, row, (GPtrArray *)points->pdata[p])
      place_row(&grid, p, row);
  return grid;
}

/* The fastest variant at a point, or NULL if none ran. */
static const struct series *winner(const struct sweep_grid *grid, size_t point) {
  const struct series *best = NULL;
  for (const struct series *next = grid->seconds; next < grid->seconds + grid->variants; next++)
    if (next->values[point] > 0 && (!best || next->values[point] < best->values[point]))
      best = next;
  return best;
}

static void add_cell(struct table *table, const struct result *row, bool times, bool fastest) {
  if (!row)
    table_text(table, PLAIN, "");
  else if (row->status != RESULT_OK)
    table_text(table, BAD, result_status_name(row->status));
  else if (times)
    table_text(table, fastest ? GOOD : PLAIN, as_seconds(row->seconds.median).text);
  else if (row->implicit_traffic)
    table_text(table, QUIET, "implicit");
  else
    table_text(table, PLAIN,
               label_of("%s%s", as_bytes(bytes_moved(&row->counts)).text,
                        bytes_moved(&row->in_place) ? " in place" : "")
                   .text);
}

static void write_table(struct page *page, const struct sweep_grid *grid, bool times) {
  struct table table = table_new(&(struct column){axis_name(grid->axis), NUMBER}, 1);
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
static bool wins_clearly(const struct sweep_grid *grid, size_t point, const struct series *fast,
                         const struct series *slow) {
  const struct result **rows = &grid->rows[point * grid->variants];
  return slow->values[point] <= 0 ||
         rows[fast - grid->seconds]->seconds.max < rows[slow - grid->seconds]->seconds.min;
}

static GArray *explain_changes(struct page *page, const struct sweep_grid *grid) {
  GArray *crossings = g_array_new(false, false, sizeof(struct crossing));
  for (size_t p = 0; p + 1 < grid->points; p++) {
    const struct series *before = winner(grid, p), *after = winner(grid, p + 1);
    if (!before || !after || before == after)
      continue;
    bool clear = wins_clearly(grid, p, before, after) && wins_clearly(grid, p + 1, after, before);
    page_paragraph(
        page, clear ? PLAIN : QUIET, "The winner changes from %s to %s between %s %s and %s.%s",
        before->name, after->name, axis_name(grid->axis), grid->labels[p].text,
        grid->labels[p + 1].text, clear ? "" : " Their times overlap, so this may be noise.");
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

static void write_directives(struct page *page, const struct sweep_grid *grid) {
  struct table table =
      table_new((struct column[]){{"variant", TEXT}, {"how its data moves", CODE}}, 2);
  for (size_t v = 0; v < grid->variants; v++) {
    table_text(&table, PLAIN, grid->seconds[v].name);
    table_text(&table, QUIET, grid->rows[v] ? grid->rows[v]->directive : "");
  }
  page_table(page, &table);
}

/* Only a share of the size changes along with it. */
static void append_option(GString *text, const char *name, uint64_t first, uint64_t last,
                          uint64_t last_size) {
  struct label shown = first == last
                           ? as_elements(last)
                           : label_of("%.3g%%", 100 * (double)last / (double)MAX(last_size, 1));
  g_string_append_printf(text, " --%s %s", name, shown.text);
}

/* What stays the same along the axis. */
static void write_setting(struct page *page, const GPtrArray *rows, enum axis axis) {
  const struct result *first = rows->pdata[0], *last = rows->pdata[rows->len - 1];
  g_autoptr(GString) text = g_string_new(NULL);
  if (axis != SIZE_AXIS)
    append_option(text, "size", first->size, last->size, last->size);
  if (axis != USED_AXIS)
    append_option(text, "used", first->used, last->used, last->size);
  if (last->offset)
    append_option(text, "offset", first->offset, last->offset, last->size);
  if (axis != STEPS_AXIS)
    append_option(text, "steps", first->steps, last->steps, last->size);
  page_paragraph(page, QUIET, "With%s%s", text->str,
                 first->host_memory == PINNED_MEMORY ? " --host-memory pinned" : "");
}

static void write_sweep(struct page *page, const GPtrArray *rows, enum axis axis) {
  struct sweep_grid grid = grid_of(rows, axis);
  const struct result *first = rows->pdata[0];
  const char *workload = first->workload;
  page_heading(page, "%s: time over %s%s", workload, axis_name(axis),
               first->boost ? ", with boost" : "");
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
  page_heading(page, "%s: bytes moved over %s", workload, axis_name(axis));
  write_table(page, &grid, false);
  grid_free(&grid);
}

/* Merged results can have several rows for one cell, and each repeat goes into a further grid. */
void sweep_section(struct page *page, const GPtrArray *rows, enum axis axis) {
  g_autoptr(GPtrArray) cells = group_by(rows, cell_key, &axis);
  g_autoptr(GPtrArray) grids = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  FOR_EACH(const GPtrArray, cell, cells)
    for (size_t i = 0; i < cell->len; i++) {
      if (i == grids->len)
        g_ptr_array_add(grids, g_ptr_array_new());
      g_ptr_array_add(grids->pdata[i], cell->pdata[i]);
    }
  FOR_EACH(const GPtrArray, grid, grids)
    write_sweep(page, grid, axis);
}
