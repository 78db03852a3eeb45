#include "inside/trace/hashers.h"

#include "base/basics.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MOST_HELPERS = 15, BLOCKS_A_TURN = 32 };
static const size_t bytes_per_helper = 512 * KIB;

static struct {
  sem_t calls; /* Unlike a condition variable, it lets all helpers wake at once. */
  size_t helpers;
  pid_t process;
  struct fingerprint print;
  const char *contents;
  atomic_bool open; /* Helpers may join the job. */
  atomic_size_t next_block, working;
} job;

static atomic_flag taken = ATOMIC_FLAG_INIT;

static void hash_blocks(void) {
  size_t count = block_count(&job.print);
  for (size_t first; (first = atomic_fetch_add(&job.next_block, BLOCKS_A_TURN)) < count;)
    fingerprint_fill(&job.print, job.contents, first, min_size(first + BLOCKS_A_TURN, count));
}

static void *help(void *unused) {
  for (;;) {
    sem_wait(&job.calls);
    job.working++;
    if (job.open)
      hash_blocks();
    job.working--;
  }
  return NULL;
}

/* The helpers take no signals, which are the program's. */
static void start_helpers(void) {
  job.process = getpid();
  job.helpers = job.working = 0;
  sem_init(&job.calls, 0, 0);
  cpu_set_t cores;
  size_t wanted = sched_getaffinity(0, sizeof cores, &cores) ? 0 : (size_t)CPU_COUNT(&cores) - 1;
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  for (; job.helpers < min_size(wanted, MOST_HELPERS) && !pthread_create(&thread, NULL, help, NULL);
       job.helpers++)
    pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

bool hashers_start(const struct fingerprint *print, const char *contents) {
  size_t wanted = span_size(print->span) / bytes_per_helper;
  if (wanted == 0 || atomic_flag_test_and_set(&taken))
    return false;
  if (job.process != getpid())
    start_helpers();
  job.print = *print;
  job.contents = contents;
  job.next_block = 0;
  job.open = true;
  for (size_t i = 0; i < min_size(wanted, job.helpers); i++)
    sem_post(&job.calls);
  return true;
}

void hashers_finish(const struct fingerprint *print, const char *contents, bool started) {
  if (!started && !hashers_start(print, contents)) {
    fingerprint_fill(print, contents, 0, block_count(print));
    return;
  }
  hash_blocks();
  job.open = false;
  while (job.working)
    sched_yield();
  atomic_flag_clear(&taken);
}
