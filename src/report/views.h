/* Each kind of document, as a page for people and as records for a spreadsheet. */
#pragma once

#include "model/document.h"
#include "report/page.h"

void write_page(GString *out, const struct page_format *format, const struct document *document,
                struct report_style style);
void write_records(GString *out, const struct document *document);
