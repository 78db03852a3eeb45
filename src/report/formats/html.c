/* Pages as one HTML file, which loads nothing and runs no script. */
#include "report/format.h"
#include "report/views.h"

static const char style[] = {
#embed "page.css"
    , '\0'};

static const char *const tones[] = {
    [PLAIN] = "plain", [GOOD] = "good", [WARNING] = "warning", [BAD] = "bad", [QUIET] = "quiet"};
static const char *const kinds[] = {[TEXT] = "text",
                                    [CODE] = "code",
                                    [NUMBER] = "number",
                                    [BAR] = "bar",
                                    [SECOND_LINE] = "second-line code"};

static void put(struct page *page, const char *text) {
  g_autofree char *safe = printable(text);
  g_autofree char *escaped = g_markup_escape_text(safe, -1);
  g_string_append(page->out, escaped);
}

static void element(struct page *page, const char *tag, const char *class, const char *text) {
  g_string_append_printf(page->out, "<%s class=\"%s\">", tag, class);
  put(page, text);
  g_string_append_printf(page->out, "</%s>\n", tag);
}

static void begin(struct page *page, const char *title) {
  g_string_append(page->out,
                  "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<meta http-equiv=\"Content-Security-Policy\" "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>");
  put(page, title);
  g_string_append_printf(page->out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                         style);
  element(page, "p", "brand", "mapwise");
  element(page, "h1", "title", title);
}

static void heading(struct page *page, const char *text) {
  element(page, "h2", "heading", text);
}

static void verdict(struct page *page, enum tone tone, const char *text) {
  g_autofree char *class = g_strconcat("card verdict is-", tones[tone], NULL);
  element(page, "p", class, text);
}

static void paragraph(struct page *page, enum tone tone, const char *text) {
  element(page, "p", tones[tone], text);
}

static void write_cell(struct page *page, enum column_kind kind, const struct cell *cell,
                       size_t columns) {
  g_string_append_printf(page->out, "<td colspan=\"%zu\" class=\"%s %s\">", columns, kinds[kind],
                         tones[cell->tone]);
  if (kind != BAR)
    put(page, cell->text);
  else if (cell->share > 0)
    g_string_append_printf(page->out, "<span style=\"width:%.1f%%\"></span>", 100 * cell->share);
  g_string_append(page->out, "</td>");
}

static void write_table(struct page *page, const struct table *table) {
  bool two_lines = table_column(table, table->columns->len - 1)->kind == SECOND_LINE;
  size_t columns = table->columns->len - two_lines;
  g_string_append(page->out, "<div class=\"card\"><table>\n<thead><tr>\n");
  for (size_t c = 0; c < columns; c++)
    element(page, "th", kinds[table_column(table, c)->kind], table_column(table, c)->title);
  g_string_append(page->out, "</tr></thead>\n<tbody>\n");
  for (size_t r = 0; r < table_rows(table); r++) {
    g_string_append(page->out, "<tr>");
    for (size_t c = 0; c < columns; c++)
      write_cell(page, table_column(table, c)->kind, table_cell(table, r, c), 1);
    if (two_lines && *table_cell(table, r, columns)->text) {
      g_string_append(page->out, "</tr><tr>");
      write_cell(page, SECOND_LINE, table_cell(table, r, columns), columns);
    }
    g_string_append(page->out, "</tr>\n");
  }
  g_string_append(page->out, "</tbody></table></div>\n");
}

static void write_diagnostic(struct page *page, const struct diagnostic *diagnostic) {
  g_string_append_printf(page->out, "<section class=\"card finding is-%s\">\n<header>",
                         tones[diagnostic->tone]);
  element(page, "span", "kind", diagnostic->kind);
  element(page, "code", "place", diagnostic->place);
  g_string_append(page->out, "</header>\n");
  element(page, "p", "message", diagnostic->message);
  if (*diagnostic->source) {
    g_string_append_printf(page->out, "<pre><span class=\"line\">%u</span>", diagnostic->line);
    put(page, diagnostic->source);
    g_string_append(page->out, "</pre>\n");
  }
  for (const char *const *note = diagnostic->notes; *note; note++)
    paragraph(page, QUIET, *note);
  if (*diagnostic->cure)
    element(page, "p", "cure", diagnostic->cure);
  g_string_append(page->out, "</section>\n");
}

static void write_listing(struct page *page, const char *title, const char *code) {
  g_string_append(page->out, "<details>\n");
  element(page, "summary", "quiet", title);
  g_string_append(page->out, "<pre class=\"card\">");
  g_auto(GStrv) lines = g_strsplit(code, "\n", -1);
  for (char **line = lines; *line; line++) {
    put(page, *line);
    g_string_append(page->out, line[1] ? "\n" : "");
  }
  g_string_append(page->out, "</pre>\n</details>\n");
}

static void end(struct page *page) {
  g_string_append(page->out, "</main>\n</body>\n</html>\n");
}

static const struct page_format html_page = {begin,   heading,       paragraph,
                                             verdict, write_table,   write_diagnostic,
                                             end,     write_listing, .has_figures = true};

static void write_document(GString *out, const struct document *document,
                           struct report_style report_style) {
  write_page(out, &html_page, document, report_style);
}

const struct format html_format = {"html", "html", .write = write_document};
