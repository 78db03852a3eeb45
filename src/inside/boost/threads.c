#include "inside/boost/threads.h"

#include "base/basics.h"
#include "inside/boost/counts.h"
#include "ledger/rank.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static cpu_set_t cores;
static size_t core_count;

/* The launcher has set this mask, and OpenMP has not yet narrowed it to one thread's place. */
__attribute__((constructor)) static void read_affinity(void) {
  if (sched_getaffinity(0, sizeof cores, &cores) != 0)
    CPU_ZERO(&cores);
}

static bool openmp_binds_threads(void) {
  return getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("KMP_AFFINITY") ||
         getenv("GOMP_CPU_AFFINITY");
}

/* A container may see all cores and have the time of only a few. */
static size_t cores_in_quota(void) {
  char text[64] = "";
  FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
  if (file && !fgets(text, sizeof text, file))
    *text = '\0';
  if (file)
    (void)fclose(file);
  char *rest;
  size_t quota = strtoul(text, &rest, 10), period = strtoul(rest, NULL, 10);
  return quota && period ? quota / period : SIZE_MAX;
}

static size_t ranks_on_node(void) {
  static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                          "MV2_COMM_WORLD_LOCAL_SIZE",  "PALS_LOCAL_SIZE",
                                          "SLURM_STEP_TASKS_PER_NODE",  NULL};
  int ranks = first_number_in(variables, 1);
  return ranks > 1 ? (size_t)ranks : 1;
}

static void find_cores(void) {
  /* Unless OpenMP did it, a narrower mask is the program's own choice. */
  if (!openmp_binds_threads())
    read_affinity();
  size_t share =
      min_size((size_t)sysconf(_SC_NPROCESSORS_ONLN), cores_in_quota()) / ranks_on_node();
  core_count = max_size(min_size((size_t)CPU_COUNT(&cores), share), 1);
}

size_t usable_cores(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, find_cores);
  return core_count;
}

bool start_thread(void *(*run)(void *), void *argument, const char *name) {
  /* A fault in the program's memory must still reach the program's handler. */
  sigset_t blocked, before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (usable_cores() > 1)
    pthread_attr_setaffinity_np(&attributes, sizeof cores, &cores);

  pthread_t thread;
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  bool started = pthread_create(&thread, &attributes, run, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  if (started) {
    pthread_setname_np(thread, name);
    pthread_detach(thread);
    COUNT(threads, 1);
  }
  return started;
}
