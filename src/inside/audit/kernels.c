#include "inside/audit/kernels.h"

#include "inside/audit/shadow.h"
#include "inside/core/interpose.h"

#include <omp.h>
#include <pthread.h>

struct running_kernel kernel;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
_Thread_local struct site_record *own_last_kernel;

static void forget_other_threads(void) {
  pthread_mutex_init(&turn, NULL);
  kernel.construct = NULL;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
  pthread_atfork(NULL, NULL, forget_other_threads);
}

void kernel_wait_for_turn(void) {
  pthread_mutex_lock(&turn);
}

void kernel_begins(struct construct *construct) {
  int device = construct->key.device;
  own_last_kernel = construct_site(construct, device);
  kernel = (struct running_kernel){
      construct,  own_last_kernel,      device,
      own_thread, (uintptr_t)construct, .threads_asked = construct->threads};
}

void kernel_ends(void) {
  shadow_change((struct span){kernel.lowest_mark, (uintptr_t)kernel.construct}, DEVICE_OWN, 0);
  kernel.construct = NULL;
  pthread_mutex_unlock(&turn);
}

/* The host offload device gives a kernel only as many teams and threads as it has cores. That
 * changes what the kernel touches only if it asks for their numbers. */
EXPORT int __wrap_omp_get_team_num(void);
EXPORT int __wrap_omp_get_thread_num(void);
EXPORT int __wrap_omp_get_num_teams(void);
EXPORT int __wrap_omp_get_num_threads(void);
EXPORT void __wrap___kmpc_push_num_threads(void *location, int thread, int count);
void __kmpc_push_num_threads(void *location, int thread, int count);

static void note_use(enum numbering_use use) {
  if (!(kernel.numbering & use))
    kernel.numbering |= use;
}

static void note_numbering(enum numbering_use use) {
  const struct construct *construct = kernel.construct;
  note_use(use);
  if (construct && !(kernel.numbering & GOT_FEWER) &&
      (ORIGINAL(omp_get_num_teams)() < construct->teams ||
       (use == THREAD_NUMBER && ORIGINAL(omp_get_num_threads)() < kernel.threads_asked)))
    note_use(GOT_FEWER);
}

bool kernel_is_narrowed(void) {
  unsigned uses = kernel.numbering;
  /* One that leaves their count open and never asks for it counts on as many as a GPU has. */
  return uses & GOT_FEWER ||
         ((uses & (TEAM_NUMBER | TEAM_COUNT)) == TEAM_NUMBER && kernel.construct->teams <= 0) ||
         ((uses & (THREAD_NUMBER | THREAD_COUNT)) == THREAD_NUMBER && kernel.threads_asked <= 0);
}

int __wrap_omp_get_team_num(void) {
  note_numbering(TEAM_NUMBER);
  return ORIGINAL(omp_get_team_num)();
}

int __wrap_omp_get_thread_num(void) {
  note_numbering(THREAD_NUMBER);
  return ORIGINAL(omp_get_thread_num)();
}

int __wrap_omp_get_num_teams(void) {
  note_use(TEAM_COUNT);
  return ORIGINAL(omp_get_num_teams)();
}

int __wrap_omp_get_num_threads(void) {
  note_use(THREAD_COUNT);
  return ORIGINAL(omp_get_num_threads)();
}

void __wrap___kmpc_push_num_threads(void *location, int thread, int count) {
  kernel.threads_asked = count;
  ORIGINAL(__kmpc_push_num_threads)(location, thread, count);
}
