/* The sections of a page of results. `rows` holds at least one struct result. */
#pragma once

#include "model/results.h"
#include "report/page.h"

void comparison_section(struct page *page, const GPtrArray *rows, bool on_gpu);
void sweep_section(struct page *page, const GPtrArray *rows, enum axis axis);
