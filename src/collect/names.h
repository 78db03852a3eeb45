/* Where a site stands and what it is called, from what the compiler passes to the runtime. */
#pragma once

#include "collect/process.h"

/* Sets the site's place, function, variable and expression. */
void describe_names(const struct process *process, const struct site_view *view);
/* The line on which the site's variable is declared, or 0. */
unsigned declaration_line(const struct process *process, const struct site_record *record);
/* The place of a call, from its return address. Its line is 0 if that is unknown. */
struct place place_of_call(const struct process *process, struct code_address call);
