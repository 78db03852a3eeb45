#pragma once

#include "report/format.h"

/* It ends with NULL. */
extern const struct format *const formats[];
/* Those that commands choose by themselves. */
extern const struct format table_format, json_format;
