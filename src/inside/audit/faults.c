#include "inside/audit/faults.h"

#include "inside/trace/books.h"
#include "inside/trace/sites.h"

struct fault_record *fault_report(struct fault fault) {
  struct fault_record **slot =
      (struct fault_record **)record_slot(RECORD_FAULT, fault.site, (void *)(uintptr_t)fault.kind);
  if (!*slot) {
    struct code_address access = books_code_address(fault.access);
    *slot = books_add(RECORD_FAULT, sizeof **slot);
    (*slot)->kind = fault.kind;
    (*slot)->site = books_reference(fault.site);
    (*slot)->access = access;
    (*slot)->writes = fault.writes;
    (*slot)->after_unmap = fault.after_unmap;
  }
  struct fault_record *record = *slot;
  if (!record->other)
    record->other = books_reference(fault.other);
  record->range = extent_union(record->range, extent_of(fault.memory, fault.memory, fault.base));
  record->count++;
  return record;
}
