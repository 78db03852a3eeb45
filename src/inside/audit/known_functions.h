/* What is known about functions without hooks. Any other may read and write whatever its arguments
 * point into, and whatever it was given before. */
#pragma once

#include "base/span.h"
#include "ledger/audit_build.h"

enum function_class {
  UNKNOWN_FUNCTION, /* If it changes nothing at a pointer, it is taken to have read there. */
  TOUCHES_NOTHING,  /* Of the program's arrays. */
  HAS_EXACT_USES,   /* function_use() tells them. */
  READS_FIRST,      /* It reads at its pointers, even if it then writes there. */
  MAY_NOT_READ,     /* Some of its pointers are for results, or it only prints an address. */
  FILLS,            /* It fills a buffer, or keeps a pointer for later. */
};

struct function_facts {
  enum function_class class;
  bool communicates; /* With other processes, so it cannot be tried. */
  bool is_system;    /* It uses no pointer but those that it is given now. */
};

/* Takes no lock. */
struct function_facts function_facts(const struct hooked_call *call);

/* For HAS_EXACT_USES, the memory that it reads, or writes, through one argument. */
struct span function_use(const struct hooked_call *call, size_t argument, bool writes);
