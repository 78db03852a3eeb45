/* The library's threads are OpenMP's own, so that they never compete with the program's. */
#pragma once

#include "transfer/pipeline.h"

/* How many threads a call may use now. `limit` is the user's, or 0 for none. */
size_t team_available_threads(int limit);

team_function team_run;

/* The same without a parallel region, for kernels on the host device. LLVM's runtime leaves the
 * threads of a nested `teams` marked as such, and aborts when a later team gets one of them. */
team_function team_run_outside_openmp;
