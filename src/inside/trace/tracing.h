/* Whether this process is traced. */
#pragma once

#include <stdbool.h>

/* The tracer is in two libraries, and a process may hold both. Each defines this. */
extern const bool is_audit_library;

/* Whether this copy of the tracer records what the calling thread does now. The first call sets it
 * up. */
bool tracing(void);

/* Takes the result of a check from llvm/runtime/support.h. A reason ends tracing in the process. */
bool is_supported(const char *reason);
