/* A thread frees memory while it holds the loader's list of libraries, as dlclose() and unwinders
 * do. Just then another thread reaches a new directive, which the tracer looks up in that list. */
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 100 };

static int *freed, *moved;
static sem_t inside;

static int visit(struct dl_phdr_info *library, size_t size, void *unused) {
  sem_post(&inside);
  usleep(100 * 1000);
  free(freed);
  moved = reallocarray(moved, N, 1000 * sizeof *moved);
  return 1;
}

static void *list_libraries(void *unused) {
  dl_iterate_phdr(visit, NULL);
  return unused;
}

int main(void) {
  alarm(300);
  freed = calloc(N, sizeof *freed);
  moved = calloc(N, sizeof *moved);
#pragma omp target map(to : freed[0 : N]) map(from : moved[0 : N])
  for (int i = 0; i < N; i++)
    moved[i] = freed[i]++ + i;

  sem_init(&inside, 0, 0);
  pthread_t lister;
  pthread_create(&lister, NULL, list_libraries, NULL);
  sem_wait(&inside);
  int other[N];
#pragma omp target map(from : other)
  for (int i = 0; i < N; i++)
    other[i] = i;
  pthread_join(lister, NULL);

  for (int i = 0; i < N; i++)
    if (moved[i] != other[i])
      return 1;
  return 0;
}
