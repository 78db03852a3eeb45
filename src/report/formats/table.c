/* Pages as plain text, with colour if the page asks for it. */
#include "report/formats/table.h"

#include "report/format.h"
#include "report/views.h"

enum { WIDEST_COLUMN = 50 };

static const char bold[] = "1";
static const char *const colours[] = {
    [PLAIN] = NULL, [GOOD] = "32", [WARNING] = "33", [BAD] = "1;31", [QUIET] = "2"};

static void put(struct page *page, const char *colour, const char *text) {
  g_autofree char *safe = printable(text);
  if (page->colour && colour && *safe)
    g_string_append_printf(page->out, "\033[%sm%s\033[0m", colour, safe);
  else
    g_string_append(page->out, safe);
}

static void end_line(struct page *page) {
  while (page->out->len > 0 && page->out->str[page->out->len - 1] == ' ')
    g_string_truncate(page->out, page->out->len - 1);
  g_string_append_c(page->out, '\n');
}

/* Leaves one empty line after whatever came before. */
static void separate(struct page *page) {
  const GString *out = page->out;
  if (out->len > 1 && out->str[out->len - 2] != '\n')
    end_line(page);
}

static void begin(struct page *page, const char *title) {
  put(page, bold, title);
  end_line(page);
}

static void heading(struct page *page, const char *text) {
  separate(page);
  begin(page, text);
}

static void verdict(struct page *page, enum tone tone, const char *text) {
  heading(page, text);
}

static void paragraph(struct page *page, enum tone tone, const char *text) {
  put(page, colours[tone], text);
  end_line(page);
}

static int width_of(const char *text) {
  int width = 0;
  for (; *text; text = g_utf8_next_char(text))
    width += g_unichar_iswide(g_utf8_get_char(text)) ? 2 : 1;
  return width;
}

static void put_cell(struct page *page, const struct column *column, int width, const char *colour,
                     const char *text) {
  int padding = MAX(width - width_of(text), 0);
  g_string_append_printf(page->out, "%*s", column->kind == NUMBER ? padding : 0, "");
  put(page, colour, text);
  g_string_append_printf(page->out, "%*s  ", column->kind == NUMBER ? 0 : padding, "");
}

static void write_table(struct page *page, const struct table *table) {
  size_t columns = table->columns->len, rows = table_rows(table);
  g_autofree int *widths = g_new0(int, columns);
  for (size_t c = 0; c < columns; c++) {
    widths[c] = width_of(table_column(table, c)->title);
    /* One long name does not widen every row. */
    for (size_t r = 0; r < rows; r++)
      widths[c] = MAX(widths[c], MIN(width_of(table_cell(table, r, c)->text), WIDEST_COLUMN));
    put_cell(page, table_column(table, c), widths[c], colours[QUIET],
             table_column(table, c)->title);
  }
  end_line(page);
  for (size_t r = 0; r < rows; r++) {
    for (size_t c = 0; c < columns; c++) {
      const struct cell *cell = table_cell(table, r, c);
      put_cell(page, table_column(table, c), widths[c], colours[cell->tone], cell->text);
    }
    end_line(page);
  }
}

static void write_diagnostic(struct page *page, const struct diagnostic *diagnostic) {
  put(page, bold, diagnostic->place);
  put(page, bold, ": ");
  put(page, colours[diagnostic->tone], diagnostic->kind);
  put(page, NULL, ": ");
  paragraph(page, PLAIN, diagnostic->message);
  if (*diagnostic->source) {
    g_string_append_printf(page->out, "%5u | ", diagnostic->line);
    paragraph(page, PLAIN, diagnostic->source);
  }
  for (const char *const *note = diagnostic->notes; *note; note++) {
    g_string_append(page->out, "      | ");
    paragraph(page, QUIET, *note);
  }
  if (*diagnostic->cure) {
    g_string_append(page->out, "      | ");
    paragraph(page, GOOD, diagnostic->cure);
  }
}

static void end(struct page *page) {}

const struct page_format terminal_page = {
    begin, heading, paragraph, verdict, write_table, write_diagnostic, end, .is_terse = true};

static void write_document(GString *out, const struct document *document,
                           struct report_style report_style) {
  write_page(out, &terminal_page, document, report_style);
}

const struct format table_format = {"table", "txt", .write = write_document};
