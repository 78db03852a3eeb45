#include "report/page.h"

#include <math.h>

enum { BAR_WIDTH = 12, EIGHTHS = 8 };

char *printable(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GString *out = g_string_new(NULL);
  for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
    gunichar character = g_utf8_get_char(next);
    if (character == '\t')
      g_string_append_c(out, ' ');
    else if (g_unichar_iscntrl(character))
      g_string_append_printf(out, "\\x%02x", character);
    else
      g_string_append_unichar(out, character);
  }
  return g_string_free(out, false);
}

void page_heading(struct page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  page->format->heading(page, text);
}

void page_paragraph(struct page *page, enum tone tone, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  page->format->paragraph(page, tone, text);
}

void page_listing(struct page *page, const char *title, const char *code) {
  if (page->format->listing && *code)
    page->format->listing(page, title, code);
}

static void clear_cell(void *cell) {
  g_free(((struct cell *)cell)->text);
}

static struct table empty_table(void) {
  return (struct table){g_array_new(false, false, sizeof(struct column)),
                        g_array_new(false, false, sizeof(struct cell))};
}

struct table table_new(const struct column *columns, size_t count) {
  struct table table = empty_table();
  g_array_append_vals(table.columns, columns, (guint)count);
  g_array_set_clear_func(table.cells, clear_cell);
  return table;
}

void table_add_column(struct table *table, const char *title, enum column_kind kind) {
  g_array_append_vals(table->columns, &(struct column){title, kind}, 1);
}

void table_text(struct table *table, enum tone tone, const char *text) {
  g_array_append_vals(table->cells, &(struct cell){printable(text), tone, 0}, 1);
}

char *bar_text(double share) {
  static const char *const partial[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  long eighths = lround(ceil(share * BAR_WIDTH * EIGHTHS));
  GString *bar = g_string_new(NULL);
  for (; eighths >= EIGHTHS; eighths -= EIGHTHS)
    g_string_append(bar, "█");
  return g_string_free(g_string_append(bar, partial[eighths]), false);
}

void table_bar(struct table *table, enum tone tone, double value, double largest) {
  double share = largest > 0 ? CLAMP(value / largest, 0, 1) : 0;
  g_array_append_vals(table->cells, &(struct cell){bar_text(share), tone, share}, 1);
}

size_t table_rows(const struct table *table) {
  return table->cells->len / table->columns->len;
}

const struct column *table_column(const struct table *table, size_t column) {
  return &g_array_index(table->columns, struct column, column);
}

const struct cell *table_cell(const struct table *table, size_t row, size_t column) {
  return &g_array_index(table->cells, struct cell, row * table->columns->len + column);
}

static void table_free(struct table *table) {
  g_array_unref(table->columns);
  g_array_unref(table->cells);
}

void page_table(struct page *page, struct table *table) {
  size_t columns = table->columns->len;
  g_autofree bool *filled = g_new0(bool, columns);
  for (size_t i = 0; i < table->cells->len; i++)
    filled[i % columns] |= *table_cell(table, 0, i)->text != '\0';

  struct table shown = empty_table();
  for (size_t i = 0; i < columns; i++)
    if (filled[i])
      g_array_append_vals(shown.columns, table_column(table, i), 1);
  for (size_t i = 0; i < table->cells->len; i++)
    if (filled[i % columns])
      g_array_append_vals(shown.cells, table_cell(table, 0, i), 1);
  if (shown.cells->len > 0)
    page->format->table(page, &shown);
  table_free(&shown);
  table_free(table);
}
