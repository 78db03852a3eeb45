#include "inside/audit/faults.h"

#include "inside/core/ledger_writer.h"
#include "inside/core/records.h"

static struct fault_record *new_record(const struct fault *fault) {
  struct fault_record described = {
      .kind = fault->kind,
      .cause = fault->cause,
      .site = ledger_reference(fault->site),
      .culprit = ledger_reference(fault->culprit),
      .kernel = ledger_reference(fault->kernel),
      .reader = ledger_reference(fault->reader),
      .array = ledger_reference(fault->array),
      .stack = call_stack_record(fault->access ? call_stack_from(fault->access, fault->outer)
                                               : fault->outer),
      .host_write = call_stack_record(fault->host_write),
      .name = ledger_text(fault->name),
      .library = ledger_text(fault->library),
      .has_access = fault->access,
      .by_kernel = fault->by_kernel,
      .writes = fault->writes,
      .after_unmap = fault->after_unmap};
  struct fault_record *record = ledger_add(RECORD_FAULT, sizeof *record);
  described.head = record->head;
  *record = described;
  return record;
}

struct fault_record *fault_report(const struct fault *fault) {
  const struct record_key key = {
      RECORD_FAULT, fault->kind, {(uintptr_t)fault->site, (uintptr_t)fault->name}};
  struct fault_record **slot = (struct fault_record **)record_slots(&key, 1);
  if (!*slot)
    *slot = new_record(fault);
  struct fault_record *record = *slot;
  if (!record->other)
    record->other = ledger_reference(fault->other);
  record->range = extent_union(record->range, extent_of(fault->memory, fault->memory, fault->base));
  record->count++;
  return record;
}
