#include "inside/audit/faults.h"

#include "inside/core/ledger_writer.h"
#include "inside/core/records.h"
#include "inside/trace/sites.h"

struct fault_record *fault_report(struct fault fault) {
  struct fault_record **slot = (struct fault_record **)record_slots(
      &(struct record_key){RECORD_FAULT, fault.kind, {(uintptr_t)fault.site}}, 1);
  if (!*slot) {
    struct code_address access = ledger_code_address(fault.access);
    *slot = ledger_add(RECORD_FAULT, sizeof **slot);
    (*slot)->kind = fault.kind;
    (*slot)->site = ledger_reference(fault.site);
    (*slot)->access = access;
    (*slot)->writes = fault.writes;
    (*slot)->after_unmap = fault.after_unmap;
  }
  struct fault_record *record = *slot;
  if (!record->other)
    record->other = ledger_reference(fault.other);
  record->range = extent_union(record->range, extent_of(fault.memory, fault.memory, fault.base));
  record->count++;
  return record;
}
