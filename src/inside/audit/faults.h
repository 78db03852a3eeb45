/* Writes down mapping bugs. One bug is one record, however often it repeats. Needs the lock. */
#pragma once

#include "base/span.h"
#include "inside/audit/call_stacks.h"
#include "ledger/arrays.h"

/* See struct fault_record. */
struct fault {
  enum fault_kind kind;
  struct site_record *site, *other;
  struct span memory; /* The offending bytes, */
  uintptr_t base;     /* and the variable's element 0 in the same memory. */
  /* A return address on this thread's stack, or NULL, and the stack that continues it. */
  const void *access;
  stack_id outer;
  enum fault_cause cause;
  struct site_record *culprit, *kernel, *reader;
  stack_id host_write;
  const struct array_record *array;
  const char *name, *library;
  bool by_kernel, writes, after_unmap;
};

struct fault_record *fault_report(const struct fault *fault);

/* `part` as an extent within what one execution mapped. */
static inline struct extent extent_of(struct span part, struct span mapped, uintptr_t base) {
  return (struct extent){(int64_t)(part.begin - base), (int64_t)(part.end - base),
                         (int64_t)(part.begin - mapped.begin), (int64_t)(mapped.end - part.end)};
}
