/* The kernel that is running. An audit runs one at a time, so that every access is plainly its own.
 */
#pragma once

#include "inside/audit/threads.h"
#include "inside/trace/subscriber.h"

struct running_kernel {
  /* On the stack of the thread that launched it, what lies above this is the host's and what lies
   * below is the kernel's. NULL between kernels. */
  const struct construct *_Atomic construct;
  struct site_record *site;
  int device;
  const struct audited_thread *launcher;
  uintptr_t lowest_mark; /* On that stack. */
  bool has_atomics, calls_host_code;
  bool is_narrowed; /* It numbers its threads, and has fewer than it asked for. */
  int threads_asked;
  bool follows_member; /* It has followed a host pointer in a struct, such as to a virtual table. */
};
extern struct running_kernel kernel;

/* Without the lock. */
void kernel_wait_for_turn(void);

/* These need the lock. */
void kernel_begins(struct construct *construct);
void kernel_ends(void);
