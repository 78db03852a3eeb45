/* A timer's handler reads data that is out of date, while its thread writes to mapped memory and
 * another thread is busy with directives. */
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { PAGES = 64, PAGE = 4096, TICKS = 2000 };

static char cells[PAGES * PAGE];
static volatile char results[TICKS];
static _Atomic int ticks, seen;

static void tick(int number) {
  if (ticks < TICKS)
    seen += results[ticks++];
  else
    (void)signal(number, SIG_IGN);
}

static void *update(void *unused) {
  while (ticks < TICKS) {
#pragma omp target update to(cells)
  }
  return unused;
}

int main(void) {
  alarm(300);
#pragma omp target enter data map(to : cells, results)
#pragma omp target
  for (int i = 0; i < TICKS; i++)
    results[i] = 1;
  pthread_t updater;
  timer_t timer;
  if (signal(SIGUSR1, tick) == SIG_ERR || pthread_create(&updater, NULL, update, NULL) ||
      timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGUSR1}, &timer) ||
      timer_settime(timer, 0, &(struct itimerspec){{0, 100000}, {0, 100000}}, NULL))
    return 1;
  while (ticks < TICKS)
    for (int page = 0; page < PAGES; page++)
      cells[page * PAGE]++;
  pthread_join(updater, NULL);
#pragma omp target exit data map(release : cells, results)
  return 0;
}
