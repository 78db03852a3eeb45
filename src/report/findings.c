/* Findings, in the manner of a compiler's diagnostics. */
#include "analysis/findings.h"
#include "report/profile.h"

/* On a terminal, a source line or a cure that has just been shown is not shown again. */
static const char *unless_repeated(const struct page *page, const json_t *finding,
                                   const json_t *previous, const char *field) {
  bool same_line = get_count(previous, "line") == get_count(finding, "line") &&
                   text_is(previous, "file", get_text(finding, "file"));
  bool repeated = page->format == &terminal_format && same_line &&
                  text_is(previous, field, get_text(finding, field));
  return repeated ? "" : get_text(finding, field);
}

static void write_finding(struct page *page, const json_t *finding, const json_t *previous) {
  enum finding_kind kind = finding_kind_named(get_text(finding, "kind"));
  const char *check = kind < FINDING_KINDS ? finding_types[kind].check : NULL;
  g_autofree char *title = check ? g_strdup_printf("%s (%s)", get_text(finding, "kind"), check)
                                 : g_strdup(get_text(finding, "kind"));
  g_autofree char *place = place_text(finding);
  page->format->diagnostic(
      page, &(struct diagnostic){place, title, get_text(finding, "message"),
                                 finding_is_error(finding) ? BAD : WARNING,
                                 (unsigned)get_count(finding, "line"),
                                 unless_repeated(page, finding, previous, "source"),
                                 unless_repeated(page, finding, previous, cure_field(finding))});
}

void write_findings(struct page *page, const json_t *findings, size_t limit) {
  const json_t *finding, *previous = NULL;
  size_t i, shown = 0;
  json_array_foreach(findings, i, finding)
    if (!get_flag(finding, "suppressed") && shown++ < limit) {
      write_finding(page, finding, previous);
      previous = finding;
    }
  if (shown > limit)
    page_paragraph(page, QUIET, "There are %zu more; --all lists them.", shown - limit);
}
