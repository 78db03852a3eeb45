#include "inside/boost/cuda.h"

#include <dlfcn.h>
#include <pthread.h>

struct cuda_driver cuda;
bool boost_is_on;

void *cuda_find(const char *name) {
  static void *library;
  /* This library depends on it, so it is loaded already. */
  if (!library)
    library = dlopen("libcuda.so.1", RTLD_LAZY);
  return library ? dlsym(library, name) : NULL;
}

/* CUDA does not work in a forked child, which has none of boost's threads either. */
static void turn_off(void) {
  boost_is_on = false;
}

#define FIND(name, ...) complete &= (cuda.name = (typeof(cuda.name))cuda_find(#name)) != NULL;

__attribute__((constructor)) static void find_driver(void) {
  bool complete = true;
  CUDA_FUNCTIONS(FIND)
  boost_is_on = complete && pthread_atfork(NULL, NULL, turn_off) == 0;
}
