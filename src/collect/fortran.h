/* What is particular to the sites of a Fortran program. */
#pragma once

#include "collect/process.h"

/* Whether the debug information says that a site's code is Fortran. */
bool is_in_fortran_unit(const struct process *process, const struct site_record *record);

/* One of Flang's symbols or list items, as a user would write it. */
const char *plain_fortran_name(struct storage *storage, const char *name);

/* Sets a site's variable and expression from Flang's name for its list item or its variable. */
void describe_fortran_name(struct storage *storage, const struct site_view *view, const char *name);

/* Sets the shape that `mapwise fc` has had the program record for that item, if any. */
void describe_fortran_shape(const struct process *process, struct site_view *view, uint64_t item);

/* The component of an element that holds a byte, as "%items"; NULL for padding. For g_free(). */
char *fortran_component_at(const struct site_view *view, size_t offset);
