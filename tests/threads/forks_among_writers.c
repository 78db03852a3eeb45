/* The program forks while its other threads write to mapped pages, and each child writes to one. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRITERS = 3, PAGES = 256, PAGE = 4096, FORKS = 200 };

static char rows[WRITERS + 1][PAGES * PAGE];
static atomic_bool done;

static void *write_pages(void *memory) {
  char *row = memory;
  while (!done)
    for (int at = 0; at < PAGE && !done; at++) {
      for (int page = 0; page < PAGES; page++)
        row[page * PAGE + at]++;
#pragma omp target update to(row[0 : 1])
    }
  return NULL;
}

int main(void) {
  alarm(300);
  int status = 0;
#pragma omp target enter data map(to : rows)
  pthread_t writers[WRITERS];
  for (int i = 0; i < WRITERS; i++)
    pthread_create(&writers[i], NULL, write_pages, rows[i]);
  for (int i = 0; i < FORKS && !status; i++) {
    if (!fork()) {
      alarm(60);
      rows[WRITERS][PAGE] = 1;
      _exit(0);
    }
    wait(&status);
  }
  done = 1;
  for (int i = 0; i < WRITERS; i++)
    pthread_join(writers[i], NULL);
#pragma omp target exit data map(release : rows)
  return status != 0;
}
