/* Hashes a large copy on spare cores while the runtime is busy copying it. */
#pragma once

#include "inside/trace/fingerprint.h"

/* Sets the helper threads to work, if the copy is large and they are free, and returns whether it
 * did. `contents` must not change before hashers_finish(). */
bool hashers_start(const struct fingerprint *print, const char *contents);

/* Does what is left of the work on this thread, and returns when all hashes are there. */
void hashers_finish(const struct fingerprint *print, const char *contents, bool started);
