/* The one lock that guards everything in the tracer and the audit.
 *
 * The program asks for it while it holds any lock of its own or of the dynamic loader's. So nothing
 * that holds it may call dlopen(), dlsym() or dl_iterate_phdr(), not even through ORIGINAL().
 * What a signal handler can reach must first ask whether its own thread holds it. */
#pragma once

#include <stdbool.h>

void tracer_lock(void);
void tracer_unlock(void);
bool tracer_lock_is_mine(void);

/* Takes the lock, unless this thread was interrupted while it held it. */
bool tracer_lock_unless_mine(void);
