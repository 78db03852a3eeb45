/* A picture of arrays against kernels in program order, as inline SVG. */
#include "report/profile/history.h"
#include "report/profile/parts.h"
#include "report/profile/phrases.h"
#include "text/units.h"

#include <inttypes.h>

enum { LEFT = 250, TOP = 150, ROW = 20, COLUMN = 36, MARGIN = 90, LONGEST_NAME = 20 };
enum { LONGEST_FILE = 14, FILE_NAME_HEIGHT = 60, MOST_COLUMNS = 400 };

struct figure {
  GString *out;
  const GPtrArray *columns;
  size_t column_count, row_count;
};

static int x_of(size_t column) {
  return LEFT + (int)column * COLUMN + COLUMN / 2;
}

/* The text is escaped, and `attributes` are not. */
static void write_text(GString *out, const char *attributes, const char *text) {
  g_autofree char *safe = printable(text);
  g_autofree char *escaped = g_markup_escape_text(safe, -1);
  g_string_append_printf(out, "<text %s>%s</text>", attributes, escaped);
}

static void write_tooltip(GString *out, const char *text) {
  g_autofree char *safe = printable(text);
  g_autofree char *markup = g_markup_printf_escaped("<title>%s</title>", safe);
  g_string_append(out, markup);
}

static const char *column_word(unsigned kinds) {
  if (has_step(kinds, STEP_KERNEL))
    return "kernel";
  if (has_step(kinds, STEP_HOST_READ) || has_step(kinds, STEP_HOST_WRITE))
    return "host";
  return has_step(kinds, STEP_MAP) ? "enter" : has_step(kinds, STEP_UNMAP) ? "exit" : "update";
}

static void write_heading(const struct figure *figure, size_t index, const char *main_file) {
  const struct history_column *column = figure->columns->pdata[index];
  const struct step *step = column->first_step;
  const char *word = column_word(column->kinds);
  g_autofree char *place = place_text(&step->place), *file = g_path_get_basename(step->place.file);
  g_autofree char *short_file = shortened(file, LONGEST_FILE);
  bool elsewhere = step->place.line && !g_str_equal(step->place.file, main_file);
  g_autofree char *label = g_strdup_printf("%s %s%s%" PRIu64, word, elsewhere ? short_file : "",
                                           elsewhere ? ":" : "", step->place.line);
  g_autoptr(GString) tooltip = g_string_new(NULL);
  g_string_printf(tooltip, "%s at %s, %s", word, place,
                  as_plural(column->count, "time", "times").text);
  FOR_EACH(const char, caller, step->callers)
    g_string_append_printf(tooltip, ", from %s", caller);

  g_string_append(figure->out, "<g>");
  write_tooltip(figure->out, tooltip->str);
  g_string_append_printf(figure->out,
                         "<rect class=\"%s\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%zu\"/>",
                         g_str_equal(word, "host") ? "host-column" : "column",
                         x_of(index) - COLUMN / 2, TOP, COLUMN, figure->row_count * ROW);
  g_autofree char *attributes =
      g_strdup_printf("transform=\"translate(%d %d) rotate(-50)\"", x_of(index), TOP - 26);
  write_text(figure->out, attributes, label);
  g_string_append(figure->out, "</g>\n");
}

static void write_loop(const struct figure *figure, size_t start) {
  const struct history_column *column = figure->columns->pdata[start];
  size_t end = MIN(column->loop_end, figure->column_count);
  int left = x_of(start) - COLUMN / 2 + 1, width = (int)(end - start) * COLUMN - 2;
  g_string_append_printf(
      figure->out, "<rect class=\"loop\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%zu\" rx=\"4\"/>",
      left, TOP - 20, width, figure->row_count * ROW + 22);
  g_autofree char *attributes =
      g_strdup_printf("class=\"loop-label\" x=\"%d\" y=\"%d\"", left + 4, TOP - 6);
  write_text(
      figure->out, attributes,
      label_of(end - start > 2 ? "loop, %s times" : "×%s", as_count(column->count).text).text);
}

/* A copy is drawn as needed if most of its bytes are, and as partly needed if a fair share is. */
static void write_copy(GString *out, const struct history_cell *cell, int direction, int x, int y) {
  uint64_t bytes = cell->bytes[direction], needed = cell->needed[direction];
  if (!bytes)
    return;
  const char *class = needed >= bytes - bytes / 10 ? "needed" : needed ? "partly" : "needless";
  g_string_append_printf(out, "<path class=\"%s\" d=\"M%d %dl-5 %dh10z\">", class,
                         direction == UP ? x - 11 : x + 11, direction == UP ? y - 5 : y + 5,
                         direction == UP ? 10 : -10);
  g_autofree char *text = g_strdup_printf("%s %s the device, %s needed", as_bytes(bytes).text,
                                          direction == UP ? "to" : "from", as_bytes(needed).text);
  write_tooltip(out, text);
  g_string_append(out, "</path>");
}

static void write_cell(GString *out, const struct history_cell *cell, int x, int y) {
  write_copy(out, cell, UP, x, y);
  write_copy(out, cell, DOWN, x, y);
  if (has_step(cell->kinds, STEP_KERNEL_READ) || has_step(cell->kinds, STEP_KERNEL_WRITE))
    g_string_append_printf(out, "<circle class=\"%s\" cx=\"%d\" cy=\"%d\" r=\"4\"/>",
                           has_step(cell->kinds, STEP_KERNEL_WRITE) ? "writes" : "reads", x, y);
  if (has_step(cell->kinds, STEP_HOST_READ) || has_step(cell->kinds, STEP_HOST_WRITE))
    g_string_append_printf(
        out, "<rect class=\"host %s\" x=\"%d\" y=\"%d\" width=\"8\" height=\"8\"/>",
        has_step(cell->kinds, STEP_HOST_WRITE) ? "writes" : "reads", x - 4, y - 4);
}

/* A band for each stretch of columns over which the array is on the device. */
static void write_residence(const struct figure *figure, const struct array *array, int y) {
  size_t since = SIZE_MAX;
  for (size_t c = 0; c < figure->column_count; c++) {
    const struct history_column *column = figure->columns->pdata[c];
    const struct history_cell *cell = g_hash_table_lookup(column->cells, &array->id);
    if (cell && has_step(cell->kinds, STEP_MAP))
      since = MIN(since, c);
    bool ends = (cell && has_step(cell->kinds, STEP_UNMAP)) || c + 1 == figure->column_count;
    if (!ends || since == SIZE_MAX)
      continue;
    g_string_append_printf(
        figure->out,
        "<rect class=\"resident\" x=\"%d\" y=\"%d\" width=\"%zu\" height=\"%d\" rx=\"4\"/>",
        x_of(since) - COLUMN / 2 + 1, y - ROW / 2 + 2, (c - since + 1) * COLUMN - 2, ROW - 4);
    since = SIZE_MAX;
  }
}

static void write_row(const struct figure *figure, const struct array *array, int y) {
  g_autofree char *name = shortened(array_name(array), LONGEST_NAME);
  write_text(figure->out, label_of("class=\"name\" x=\"12\" y=\"%d\"", y + 4).text, name);
  write_text(figure->out, label_of("text-anchor=\"end\" x=\"%d\" y=\"%d\"", LEFT - 8, y + 4).text,
             as_bytes(array_moved(array)).text);
  g_string_append_printf(figure->out, "<path class=\"rule\" d=\"M%d %dh%zu\"/>", LEFT, y,
                         figure->column_count * COLUMN);
  write_residence(figure, array, y);
  for (size_t c = 0; c < figure->column_count; c++) {
    const struct history_column *column = figure->columns->pdata[c];
    const struct history_cell *cell = g_hash_table_lookup(column->cells, &array->id);
    if (cell)
      write_cell(figure->out, cell, x_of(c), y);
  }
  g_string_append_c(figure->out, '\n');
}

/* The file with the most steps, whose name the columns leave out. */
static const char *main_file_of(const GPtrArray *steps) {
  g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
  const char *file = "";
  size_t most = 0;
  FOR_EACH(const struct step, step, steps) {
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, step->place.file)) + 1;
    g_hash_table_insert(counts, (void *)step->place.file, GSIZE_TO_POINTER(count));
    if (count > most) {
      most = count;
      file = step->place.file;
    }
  }
  return file;
}

static bool is_all_in(const GPtrArray *steps, const char *file) {
  FOR_EACH(const struct step, step, steps)
    if (step->place.line && !g_str_equal(step->place.file, file))
      return false;
  return true;
}

static const char legend[] =
    "<div class=\"legend\">▲ to the device, ▼ from it: <b class=\"good\">needed</b>, "
    "<b class=\"warning\">partly needed</b>, <b class=\"bad\">not needed</b>. "
    "A kernel ○ reads or ● writes; the host □ reads or ■ writes."
    "<i style=\"background:var(--touched)\"></i>on the device</div>\n";

void write_history(struct page *page, const struct profile *profile, size_t limit) {
  if (profile->steps->len == 0)
    return;
  g_autoptr(GPtrArray) columns = history_columns(profile);
  const struct figure figure = {page->out, columns, MIN(columns->len, MOST_COLUMNS),
                                MIN(profile->arrays->len, limit)};
  page_heading(page, "Arrays against kernels, in program order");
  const char *main_file = main_file_of(profile->steps);
  int blank = is_all_in(profile->steps, main_file) ? FILE_NAME_HEIGHT : 0;
  size_t width = LEFT + figure.column_count * COLUMN + MARGIN,
         height = (size_t)(TOP - blank) + figure.row_count * ROW + 12;
  g_string_append_printf(
      page->out,
      "<div class=\"card\">%s<svg class=\"history\" role=\"img\" viewBox=\"0 %d %zu "
      "%zu\" style=\"min-width:%zupx;max-width:%zupx\">\n",
      legend, blank, width, height, width * 2 / 3, width * 5 / 4);
  g_autofree char *name = g_path_get_basename(main_file);
  g_autofree char *corner = g_strdup_printf("lines of %s", name);
  write_text(page->out, label_of("x=\"12\" y=\"%d\"", TOP - 26).text, corner);
  for (size_t c = 0; c < figure.column_count; c++)
    write_heading(&figure, c, main_file);
  for (size_t r = 0; r < figure.row_count; r++)
    write_row(&figure, profile->arrays->pdata[r], TOP + (int)r * ROW + ROW / 2);
  for (size_t c = 0; c < figure.column_count; c++)
    if (((const struct history_column *)columns->pdata[c])->loop_end)
      write_loop(&figure, c);
  g_string_append(page->out, "</svg></div>\n");

  if (figure.row_count < profile->arrays->len)
    page_paragraph(page, QUIET, "These are the %zu heaviest of %u arrays; --all shows all.",
                   figure.row_count, profile->arrays->len);
  if (figure.column_count < columns->len || profile->steps_left_out)
    page_paragraph(page, QUIET, "The program goes on beyond the %zu columns that are shown.",
                   figure.column_count);
  if (profile->processes->len > 1)
    page_paragraph(page, QUIET, "The order is that of the first process.");
}
