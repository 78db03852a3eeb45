/* One thread keeps loading a plug-in, whose constructor calls OpenMP while it holds the dynamic
 * loader's lock. Another meets each device for the first time, and fills a timeline's window. */
#include <dlfcn.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#ifdef PLUG_IN

__attribute__((constructor)) static void start(void) {
  usleep(200);
  omp_target_free(omp_target_alloc(8, omp_get_initial_device()), omp_get_initial_device());
}

#else

enum { N = 100, KERNELS = 10000 };

static atomic_bool done;

static void *load(void *unused) {
  while (!done) {
    dlclose(dlopen("./plugin.so", RTLD_NOW));
    usleep(20);
  }
  return unused;
}

int main(void) {
  alarm(300);
  pthread_t loader;
  pthread_create(&loader, NULL, load, NULL);
  int counts[N] = {0}, devices = omp_get_num_devices();
  for (int kernel = 0; kernel < KERNELS; kernel++) {
#pragma omp target map(counts) device(kernel % devices)
    for (int i = 0; i < N; i++)
      counts[i]++;
  }
  done = 1;
  pthread_join(loader, NULL);
  return counts[N - 1] != KERNELS;
}

#endif
