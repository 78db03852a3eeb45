/* What is particular to the sites of a Fortran program. */
#pragma once

#include "collect/process.h"

/* Whether the debug information says that a site's code is Fortran. */
bool is_in_fortran_unit(const struct process *process, const struct site_record *record);

/* Sets a site's variable and expression from Flang's name for its list item or its variable. */
void describe_fortran_name(struct storage *storage, const struct site_view *view, const char *name);

/* Sets the shape that `mapwise fc` has had the program record for that item, if any. */
void describe_fortran_shape(const struct process *process, struct site_view *view, uint64_t item);
