/* Learns what a call into code without hooks does with stale data, by making the call first in a
 * child process. There the arrays' pages are protected, so each access raises a signal. The child
 * has no effect on anything else: it ends at its first input or output, and at its first write to
 * shared memory. The program itself then makes the call as if nothing had happened. */
#pragma once

#include "base/span.h"

#include <stdbool.h>

enum { MOST_TRIAL_ARRAYS = 256 };

struct trial_array {
  struct span host;
  uintptr_t lowest_access; /* Each address is 0 if there was none. */
  uintptr_t stale_read;
  uintptr_t writes_end;
};

struct call_trial {
  const void *call;
  size_t count;
  struct trial_array arrays[MOST_TRIAL_ARRAYS];
  bool returned; /* The call ran to its end. */
};

/* Returns twice, like fork(). The child gets true, and must go on to the call. The parent gets
 * false once the child has ended, with what it saw filled in. Needs the lock, which the child
 * keeps.
 */
bool trial_start(struct call_trial *trial);

/* Ends the process if it is a trial's child, and `call` is what it was made for. */
void trial_end(const void *call);
