/* The threads that help with staged copies. They start when a copy first needs them, and sleep when
 * there is none. A copy never waits for one to arrive: its caller does what nobody else has taken.
 */
#pragma once

#include "transfer/pipeline.h"

/* How many threads, the caller among them, a copy may ask for. */
size_t workers_available(void);

/* Whether a worker has lately had to share its core with another thread. */
bool workers_compete_for_cores(void);

team_function workers_run;
