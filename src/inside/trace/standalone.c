/* What sets libmapwise-trace.so apart from the audit's library, which holds the tracer too. */
#include "inside/trace/watcher.h"
#include "ledger/ledger.h"

#include <stdlib.h>

bool tracer_is_wanted(void) {
  return !getenv(AUDIT_VARIABLE);
}
