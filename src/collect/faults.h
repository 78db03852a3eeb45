/* Sorts out the audit's faults that the types explain, and has the others made into findings. */
#pragma once

#include "collect/process.h"

/* Needs the evidence and the unseen code to be described. */
void describe_faults(const struct process *process);
