/* Profiles, and differences between them, as pages and as records. */
#pragma once

#include "model/difference.h"
#include "report/page.h"

void profile_page(struct page *page, const struct profile *profile, struct report_style style);
void difference_page(struct page *page, const struct difference *difference,
                     struct report_style style);

void profile_records(GString *out, const struct profile *profile);
void difference_records(GString *out, const struct difference *difference);
