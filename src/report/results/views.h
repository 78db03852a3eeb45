/* The driver's results as a page and as records. */
#pragma once

#include "model/results.h"
#include "report/page.h"

void results_page(struct page *page, const struct results *results);
void results_records(GString *out, const struct results *results);
