/* For commands that write a page of their own to the terminal. */
#pragma once

#include "report/page.h"

extern const struct page_format terminal_page;
