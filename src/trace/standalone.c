/* What sets libmapwise-trace.so apart from the audit's library, which holds the tracer too. */
#include "trace/ledger.h"
#include "trace/watcher.h"

#include <stdlib.h>

bool tracer_is_wanted(void) {
  return !getenv(AUDIT_VARIABLE);
}
