/* The arrays and steps of an audit's ledger, as those of a profile. */
#pragma once

#include "collect/process.h"

/* Needs the sites to be described. */
void describe_arrays(const struct process *process);

/* NULL for the reference 0, and for an array that nothing was done to. */
const struct array *process_array(const struct process *process, reference array);
