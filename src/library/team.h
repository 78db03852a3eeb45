/* The library's threads are OpenMP's own, so that they never compete with the program's. */
#pragma once

#include "transfer/pipeline.h"

/* How many threads a call may use now. `limit` is the user's, or 0 for none. */
size_t team_available_threads(int limit);

team_function team_run;

/* The same in a team of the usual size, whose other threads idle. It is for kernels on the host
 * device: LLVM's runtime leaves the threads of a nested `teams` marked as such, and aborts in a
 * later reduction if the program's team grows by one of them. */
void team_run_whole(struct pipeline_progress *progress, size_t threads);
