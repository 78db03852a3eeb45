/* What sets libmapwise-audit.so apart from the tracer's own library. */
#include "inside/trace/tracing.h"

const bool is_audit_library = true;
