/* The name that a program's source gives to a block of the heap. */
#pragma once

#include "collect/process.h"

/* The variable that gets the block that a call stack allocated, past any wrappers, or "". */
const char *allocation_name(const struct process *process, reference stack);
