/* Findings, in the manner of a compiler's diagnostics. */
#include "report/profile/parts.h"
#include "report/profile/phrases.h"

static void write_finding(struct page *page, const struct finding *finding,
                          const struct finding *previous) {
  const struct finding_kind_row *kind = &finding_kinds[finding->kind];
  g_autofree char *title =
      *kind->check ? g_strdup_printf("%s (%s)", kind->name, kind->check) : g_strdup(kind->name);
  g_autofree char *place = place_text(&finding->place);
  bool continues =
      page->format->is_terse && previous && place_same_line(&previous->place, &finding->place);
  bool same_cure = continues && g_str_equal(finding_cure(previous), finding_cure(finding));
  page->format->diagnostic(page, &(struct diagnostic){place, title, finding->message,
                                                      finding->severity == ERROR ? BAD : WARNING,
                                                      (unsigned)finding->place.line,
                                                      continues ? "" : finding->place.source,
                                                      same_cure ? "" : finding_cure(finding)});
}

void write_findings(struct page *page, const GPtrArray *findings, size_t limit) {
  const struct finding *previous = NULL;
  size_t shown = 0;
  FOR_EACH(const struct finding, finding, findings)
    if (!finding->suppressed && shown++ < limit) {
      write_finding(page, finding, previous);
      previous = finding;
    }
  if (shown > limit)
    page_paragraph(page, QUIET, "There are %zu more; --all lists them.", shown - limit);
}
