#include "inside/trace/tracing.h"

#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/settings.h"
#include "inside/core/tracer_lock.h"
#include "inside/trace/events.h"
#include "inside/trace/subscriber.h"

#include <dlfcn.h>
#include <unistd.h>

DEFINE_EARLY_ORIGINAL(_exit)

EXPORT extern const struct recorder *const TRACER_RECORDER;
const struct recorder *const TRACER_RECORDER = &own_recorder;

bool tracing(void) {
  static _Atomic enum { UNDECIDED, WANTED, UNWANTED } decision;
  if (decision == UNDECIDED) {
    bool wanted = tracer_settings()->session && tracer_settings()->audit == is_audit_library;
    if (wanted)
      recorder_subscribe(&trace_callbacks);
    decision = wanted ? WANTED : UNWANTED;
  }
  return decision == WANTED && !tracing_refused && ledger_open();
}

bool is_supported(const char *reason) {
  if (!reason)
    return true;
  tracing_refused = true;
  tracer_lock();
  ledger->unsupported = ledger_text(reason);
  tracer_unlock();
  return false;
}

/* An OpenMP program leaves a ledger even if it never offloads, so that it can be told why. */
__attribute__((constructor)) static void begin_process(void) {
  if (dlsym(RTLD_DEFAULT, "__kmpc_fork_call"))
    tracing();
}

__attribute__((destructor)) static void end_process(void) {
  if (subscriber && ledger && ledger->process == getpid() && tracer_lock_unless_mine()) {
    subscriber->process_ends();
    tracer_unlock();
  }
  ledger_finish();
}

EXPORT void _exit(int status) {
  if (!subscriber)
    ledger_finish();
  original__exit()(status);
  __builtin_unreachable();
}
