/* A thread unmaps memory that was on a device while it holds the loader's list of libraries. Just
 * then another thread reaches a new directive, whose module the tracer has to find. */
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES = 4096 };

static char *pages;
static sem_t inside;

static int visit(struct dl_phdr_info *library, size_t size, void *unused) {
  sem_post(&inside);
  usleep(100 * 1000);
  munmap(pages, BYTES);
  return 1;
}

static void *list_libraries(void *unused) {
  dl_iterate_phdr(visit, NULL);
  return unused;
}

int main(void) {
  alarm(300);
  char *own = pages = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int total = 0;
#pragma omp target map(to : own[0 : BYTES]) map(tofrom : total)
  for (int i = 0; i < BYTES; i++)
    total += own[i];

  sem_init(&inside, 0, 0);
  pthread_t lister;
  pthread_create(&lister, NULL, list_libraries, NULL);
  sem_wait(&inside);
#pragma omp target map(tofrom : total)
  total++;
  pthread_join(lister, NULL);
  return total != 1;
}
