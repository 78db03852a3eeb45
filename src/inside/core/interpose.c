#include "inside/core/interpose.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

_Atomic bool tracing_refused;

void *find_original(const char *name, const void *caller) {
  void *original = dlsym(RTLD_NEXT, name);
  /* A plug-in's libraries are outside the global scope, but its own handle finds them. */
  Dl_info module;
  void *handle = !original && dladdr(caller, &module)
                     ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                     : NULL;
  if (handle) {
    original = dlsym(handle, name);
    dlclose(handle);
  }
  if (!original) {
    (void)fprintf(stderr, "mapwise: cannot find %s in the traced program's libraries\n", name);
    abort();
  }
  return original;
}
