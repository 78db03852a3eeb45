/* Where a site stands and what it is called, from what the compiler passes to the runtime. */
#pragma once

#include "collect/process.h"

/* Sets the site's place, function, variable and expression. */
void describe_names(const struct process *process, const struct site_view *view);
/* The line on which the site's variable is declared, or 0. */
unsigned declaration_line(const struct process *process, const struct site_record *record);
/* The same place, with the text of its line. */
struct place place_with_source(const struct process *process, struct place place);

/* What `mapwise fc` calls a clause's list item. */
uint64_t item_key(const struct process *process, const struct site_record *record);

/* A function as people write it, from its symbol. */
const char *function_name(struct storage *storage, const char *symbol);
