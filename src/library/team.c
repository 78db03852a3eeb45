#include "library/team.h"

#include "base/basics.h"

#include <omp.h>

enum { MOST_THREADS = 32 }; /* More add no memory bandwidth that one link could use. */

size_t team_available_threads(int limit) {
  if (omp_get_active_level() >= omp_get_max_active_levels())
    return 1;
  size_t threads = min_size((size_t)omp_get_max_threads(), (size_t)omp_get_num_procs());
  /* Inside a parallel region the cores are shared with the rest of the team. */
  threads /= (size_t)omp_get_num_threads();
  return clamp_size(threads, 1, limit > 0 ? (size_t)limit : MOST_THREADS);
}

void team_run(struct pipeline_progress *progress, size_t threads) {
  if (threads > 1) {
#pragma omp parallel num_threads((int)threads)
    pipeline_work(progress);
  } else {
    pipeline_work(progress);
  }
}

void team_run_whole(struct pipeline_progress *progress, size_t threads) {
  if (threads > 1) {
#pragma omp parallel
    if ((size_t)omp_get_thread_num() < threads)
      pipeline_work(progress);
  } else {
    pipeline_work(progress);
  }
}
