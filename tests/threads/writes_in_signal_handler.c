/* A timer's handler writes to mapped memory, whatever the thread that it interrupts was doing. */
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum { PAGES = 64, PAGE = 4096, TICKS = 2000 };

static char cells[PAGES * PAGE];
static volatile sig_atomic_t ticks;

static void tick(int number) {
  cells[ticks % PAGES * PAGE + 1] = 1;
  if (++ticks == TICKS)
    (void)signal(number, SIG_IGN);
}

int main(void) {
  alarm(300);
#pragma omp target enter data map(to : cells)
  timer_t timer;
  if (signal(SIGUSR1, tick) == SIG_ERR ||
      timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGUSR1}, &timer) ||
      timer_settime(timer, 0, &(struct itimerspec){{0, 100000}, {0, 100000}}, NULL))
    return 1;
  while (ticks < TICKS) {
    for (int page = 0; page < PAGES; page++)
      cells[page * PAGE]++;
#pragma omp target update to(cells)
  }
#pragma omp target exit data map(release : cells)
  return 0;
}
