#include "inside/core/interpose.h"

#include "inside/core/modules.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

_Atomic bool tracing_refused;

/* In a library and those that it depends on, which may include this one. */
static void *find_in(const char *library, const char *name) {
  void *handle = library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void *found = handle ? dlsym(handle, name) : NULL;
  if (handle)
    dlclose(handle);
  struct module_place self;
  bool is_own = module_of((uintptr_t)&tracing_refused, &self) &&
                span_contains(self.memory, span_at((uintptr_t)found));
  return is_own ? NULL : found;
}

struct library_search {
  size_t skipped;
  const char *name;
};

static int take_name(struct dl_phdr_info *library, size_t size, void *context) {
  struct library_search *search = context;
  search->name = library->dlpi_name;
  return search->skipped-- == 0;
}

void *find_original(const char *name, const void *caller) {
  void *original = dlsym(RTLD_NEXT, name);
  /* A plug-in's libraries are outside the global scope, but its own handle finds them. */
  struct module_place place;
  if (!original && module_of((uintptr_t)caller, &place))
    original = find_in(place.name, name);
  /* An audit build's handle finds the audit first. The main program has no name. */
  for (size_t i = 1; !original; i++) {
    struct library_search search = {i};
    if (!dl_iterate_phdr(take_name, &search))
      break;
    original = find_in(search.name, name);
  }
  if (!original) {
    (void)fprintf(stderr, "mapwise: cannot find %s in the traced program's libraries\n", name);
    abort();
  }
  return original;
}
