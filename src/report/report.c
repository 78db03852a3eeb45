#include "report/report.h"

const char *const format_names[] = {"table", "csv", "json", "markdown", "html", "sarif", NULL};

static int append(const char *text, size_t length, void *out) {
  g_string_append_len(out, text, (gssize)length);
  return 0;
}

static void write_json(GString *out, const json_t *document) {
  json_dump_callback(document, append, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
  g_string_append_c(out, '\n');
}

static void write_page(GString *out, const json_t *document, struct report_style style) {
  struct page page = {.format = style.format == FORMAT_HTML       ? &html_format
                                : style.format == FORMAT_MARKDOWN ? &markdown_format
                                                                  : &terminal_format,
                      .out = out,
                      .colour = style.colour};
  results_page(&page, document);
  page.format->end(&page);
}

GString *report_render(const json_t *document, struct report_style style) {
  GString *out = g_string_new(NULL);
  if (style.format == FORMAT_JSON)
    write_json(out, document);
  else if (style.format == FORMAT_CSV)
    results_csv(out, document);
  else
    write_page(out, document, style);
  return out;
}
