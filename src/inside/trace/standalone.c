/* What sets libmapwise-trace.so apart from the audit's library, which holds the tracer too. */
#include "inside/trace/tracing.h"

const bool is_audit_library = false;
