/* The kernel that is running. An audit runs one at a time, so that every access is plainly its own.
 */
#pragma once

#include "inside/audit/threads.h"
#include "inside/trace/subscriber.h"

/* What a kernel has asked the runtime, and whether it has fewer threads than its clauses say. */
enum numbering_use {
  TEAM_NUMBER = 0x1,
  TEAM_COUNT = 0x2,
  THREAD_NUMBER = 0x4,
  THREAD_COUNT = 0x8,
  GOT_FEWER = 0x10
};

struct running_kernel {
  /* On the stack of the thread that launched it, what lies above this is the host's and what lies
   * below is the kernel's. NULL between kernels. */
  const struct construct *_Atomic construct;
  struct site_record *site;
  int device;
  const struct audited_thread *launcher;
  uintptr_t lowest_mark; /* On that stack. */
  bool has_atomics, calls_host_code;
  _Atomic unsigned numbering; /* Bits of enum numbering_use. */
  int threads_asked;
  bool follows_member; /* It has followed a host pointer in a struct, such as to a virtual table. */
};
extern struct running_kernel kernel;

/* The directive of the kernel that this thread launched last, or NULL. */
extern _Thread_local struct site_record *own_last_kernel;

/* Without the lock. */
void kernel_wait_for_turn(void);

/* These need the lock. */
void kernel_begins(struct construct *construct);
void kernel_ends(void);

/* Whether the kernel numbers its threads, and would have more of them on a GPU. */
bool kernel_is_narrowed(void);
