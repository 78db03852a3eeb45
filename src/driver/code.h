/* The code that the driver runs for a workload and a variant, cut out of its own source. */
#pragma once

#include "variants/variant.h"

/* The workload's loop and, if the variant has code of its own, that code. Each function comes with
 * its comment, after the functions that it calls. */
char *code_text(const struct workload *workload, const struct variant *variant);

/* What moves the data, on one line: the loop's directive, or the calls that the variant makes. */
char *code_directive(const struct workload *workload, const struct variant *variant);
