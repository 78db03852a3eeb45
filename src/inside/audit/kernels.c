#include "inside/audit/kernels.h"

#include "inside/audit/faults.h"
#include "inside/audit/shadow.h"
#include "inside/core/interpose.h"
#include "inside/core/tracer_lock.h"

#include <omp.h>
#include <pthread.h>

struct running_kernel kernel;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local struct site_record *own_last_kernel;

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
EXPORT void __wrap___kmpc_push_num_threads(void *location, int thread, int count);
void __kmpc_push_num_threads(void *location, int thread, int count);

static void note_numbering(bool by_thread) {
  const struct construct *construct = kernel.construct;
  if (construct && !kernel.is_narrowed &&
      (ORIGINAL(omp_get_num_teams)() < construct->teams ||
       (by_thread && ORIGINAL(omp_get_num_threads)() < kernel.threads_asked)))
    kernel.is_narrowed = true;
}

int __wrap_omp_get_team_num(void) {
  note_numbering(false);
  return ORIGINAL(omp_get_team_num)();
}

int __wrap_omp_get_thread_num(void) {
  note_numbering(true);
  return ORIGINAL(omp_get_thread_num)();
}

void __wrap___kmpc_push_num_threads(void *location, int thread, int count) {
  kernel.threads_asked = count;
  ORIGINAL(__kmpc_push_num_threads)(location, thread, count);
}

EXPORT void *mapwise_host_last_kernel(void) {
  return own_last_kernel;
}

EXPORT void mapwise_host_lost_write(void *site, const char *variable) {
  if (!tracer_lock_unless_mine())
    return;
  fault_report(&(struct fault){LOST_SCALAR_WRITE, site, .access = __builtin_return_address(0),
                               .name = variable});
  tracer_unlock();
}
