/* Call stacks of a ledger, as places in the user's source. */
#pragma once

#include "collect/process.h"
#include "debug_info/frames.h"

/* Of struct location, the innermost first, without system headers and code that has no lines. The
 * list is shared and must not be changed. It is empty for the reference 0. */
GPtrArray *frames_of(const struct process *process, reference stack);

/* The same as struct source_frame, for the caller to free. */
GArray *source_frames_of(const struct process *process, reference stack);
