#include "driver/interruption.h"

#include "base/basics.h"

#include <glib.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* Launchers often pass one signal on twice. A later one comes from a user who will not wait. */
static const uint64_t repeat_nanoseconds = 1000000000;

static GMutex lock;
static save_function *pending_save;
static sem_t signalled;
static atomic_int caught_signal;
static _Atomic uint64_t caught_at;

static void end_by(int number) {
  (void)signal(number, SIG_DFL);
  kill(getpid(), number);
}

static void on_signal(int number) {
  uint64_t now = clock_nanoseconds(), first = 0;
  if (atomic_compare_exchange_strong(&caught_at, &first, now)) {
    caught_signal = number;
    sem_post(&signalled);
  } else if (now > first + repeat_nanoseconds) {
    end_by(number);
  }
}

static void *save_when_signalled(void *context) {
  while (sem_wait(&signalled) != 0)
    continue;
  g_mutex_lock(&lock);
  if (pending_save)
    pending_save(context);
  end_by(caught_signal);
  /* The first process of a container cannot be ended by a signal of its own. */
  _exit(128 + caught_signal);
}

void interruption_catch(save_function *save, void *context) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  pending_save = save;
  sem_init(&signalled, 0, 0);
  g_thread_unref(g_thread_new("interruption", save_when_signalled, context));
  for (size_t i = 0; i < COUNT_OF(numbers); i++) {
    struct sigaction action;
    /* A signal that nohup or the shell has set to be ignored stays so. */
    if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                NULL);
  }
}

void interruption_defer(void) {
  g_mutex_lock(&lock);
}

void interruption_allow(void) {
  g_mutex_unlock(&lock);
}

void interruption_finish(void) {
  pending_save = NULL;
  g_mutex_unlock(&lock);
}
