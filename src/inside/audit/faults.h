/* Writes down mapping bugs. One bug is one record, however often it repeats. Needs the lock. */
#pragma once

#include "base/span.h"
#include "ledger/ledger.h"

struct fault {
  enum fault_kind kind;
  struct site_record *site, *other;
  struct span memory; /* The offending bytes, */
  uintptr_t base;     /* and the variable's element 0 in the same memory. */
  const void *access; /* The return address of the hook's call, or NULL. */
  bool writes, after_unmap;
};

struct fault_record *fault_report(struct fault fault);

/* `part` as a reach within what one execution mapped. */
static inline struct extent extent_of(struct span part, struct span mapped, uintptr_t base) {
  return (struct extent){(int64_t)(part.begin - base), (int64_t)(part.end - base),
                         (int64_t)(part.begin - mapped.begin), (int64_t)(mapped.end - part.end)};
}
