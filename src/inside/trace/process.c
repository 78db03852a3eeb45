/* The tracer's start and end in a process. */
#include "inside/trace/books.h"
#include "inside/trace/events.h"
#include "inside/trace/interpose.h"
#include "inside/trace/watcher.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const struct watcher *watcher;
_Atomic bool tracing_refused;

EXPORT extern const struct recorder *const TRACER_RECORDER;
const struct recorder *const TRACER_RECORDER = &own_recorder;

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

bool tracing(void) {
  static _Atomic enum { UNDECIDED, WANTED, UNWANTED } decision;
  if (decision == UNDECIDED) {
    bool wanted = getenv(SESSION_VARIABLE) && tracer_is_wanted();
    if (wanted)
      recorder_subscribe(&trace_callbacks);
    decision = wanted ? WANTED : UNWANTED;
  }
  return decision == WANTED && !tracing_refused && books_open();
}

bool is_supported(const char *reason) {
  if (!reason)
    return true;
  tracing_refused = true;
  books_lock();
  ledger->unsupported = books_text(reason);
  books_unlock();
  return false;
}

/* An OpenMP program leaves a ledger even if it never offloads, so that it can be told why. */
__attribute__((constructor)) static void begin_process(void) {
  if (dlsym(RTLD_DEFAULT, "__kmpc_fork_call"))
    tracing();
}

__attribute__((destructor)) static void end_process(void) {
  if (watcher && ledger && ledger->process == getpid() && !books_held()) {
    books_lock();
    watcher->process_ends();
    books_unlock();
  }
  books_finish();
}

EXPORT void _exit(int status) {
  if (!watcher)
    books_finish();
  ORIGINAL(_exit)(status);
  __builtin_unreachable();
}
