#include "library/team.h"

#include "base/basics.h"

#include <omp.h>
#include <pthread.h>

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

static void *help(void *progress) {
  pipeline_work(progress);
  return NULL;
}

void team_run_outside_openmp(struct pipeline_progress *progress, size_t threads) {
  pthread_t helpers[MOST_THREADS];
  size_t started = 0;
  while (started + 1 < min_size(threads, MOST_THREADS) &&
         pthread_create(&helpers[started], NULL, help, progress) == 0)
    started++;
  pipeline_work(progress);
  while (started > 0)
    pthread_join(helpers[--started], NULL);
}
