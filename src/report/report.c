#include "report/report.h"

const char *const format_names[] = {"table", "csv", "json", "markdown", "html", "sarif", NULL};

static const struct view {
  void (*page)(struct page *page, const json_t *document, bool everything);
  void (*csv)(GString *out, const json_t *document);
} views[] = {[RESULTS] = {results_page, results_csv},
             [PROFILE] = {profile_page, profile_csv},
             [DIFFERENCE] = {difference_page, difference_csv}};

static void write_json(GString *out, const json_t *document) {
  json_dump_callback(document, append_to_string, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
  g_string_append_c(out, '\n');
}

GString *report_render(const json_t *document, struct report_style style) {
  const struct view *view = &views[document_is(document, RESULTS)   ? RESULTS
                                   : document_is(document, PROFILE) ? PROFILE
                                                                    : DIFFERENCE];
  GString *out = g_string_new(NULL);
  if (style.format == FORMAT_JSON) {
    write_json(out, document);
  } else if (style.format == FORMAT_SARIF) {
    json_auto_t *sarif = profile_sarif(document);
    write_json(out, sarif);
  } else if (style.format == FORMAT_CSV) {
    view->csv(out, document);
  } else {
    struct page page = {style.format == FORMAT_HTML       ? &html_format
                        : style.format == FORMAT_MARKDOWN ? &markdown_format
                                                          : &terminal_format,
                        out, style.colour};
    view->page(&page, document, style.everything);
    page.format->end(&page);
  }
  return out;
}
