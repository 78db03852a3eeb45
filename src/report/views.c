#include "report/views.h"

#include "report/profile/views.h"
#include "report/results/views.h"

void write_page(GString *out, const struct page_format *format, const struct document *document,
                struct report_style style) {
  struct page page = {format, out, style.colour};
  if (document->profile)
    profile_page(&page, document->profile, style);
  else if (document->results)
    results_page(&page, document->results);
  else
    difference_page(&page, document->difference, style);
  format->end(&page);
}

void write_records(GString *out, const struct document *document) {
  if (document->profile)
    profile_records(out, document->profile);
  else if (document->results)
    results_records(out, document->results);
  else
    difference_records(out, document->difference);
}
