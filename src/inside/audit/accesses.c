/* Accesses that the hooks could not settle themselves. */
#include "inside/audit/accesses.h"

#include "base/basics.h"
#include "inside/audit/coherence.h"
#include "inside/audit/faults.h"
#include "inside/audit/kernels.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/tracer_lock.h"

/* Up to here a partly filled value is a struct with padding or with room to spare. */
enum { LARGEST_STRUCT = 256 };

const char canary_bait[1];
_Thread_local bool canary_sang;

static void queue_pages(struct span span) {
  for (uintptr_t page = page_around(span.begin).begin; page < span.end; page += PAGE_BYTES)
    if (!(*card_of(page) & CARD_QUEUED))
      mapwise_audit_queue(page);
}

static void record_access(struct span span, bool writes) {
  uint8_t *shadow = shadow_of(span.begin);
  for (size_t i = 0; i < span_size(span); i++)
    shadow[i] = writes ? AFTER_WRITE(uint8_t, shadow[i]) : AFTER_READ(uint8_t, shadow[i]);
  if (writes)
    queue_pages(span);
}

static void check_read(struct mirror *mirror, struct span span, const void *access) {
  struct span unfilled = {0};
  size_t unfilled_bytes = 0;
  FOR_EACH_RUN(run, span, VALID | FILLED) {
    if (run.state == FILLED)
      coherence_stale_device_read(mirror, run.span, access);
    if (!(run.state & FILLED)) {
      unfilled = span_hull(unfilled, run.span);
      unfilled_bytes += span_size(run.span);
    }
  }
  size_t size = span_size(span);
  if (size <= LARGEST_STRUCT ? unfilled_bytes < size : 2 * unfilled_bytes < size)
    return;
  const struct part *part = mirror_part(mirror, unfilled.begin);
  fault_report(
      (struct fault){UNINITIALIZED, part->site, mirror->skipped[UP], unfilled, part->base, access});
  /* What follows from this bug is no second one. */
  shadow_change(span, 0, VALID | FILLED);
}

static void report_overrun(struct span span, bool writes, const void *access) {
  const struct slot *slot = arena_slot_at(span.begin);
  struct fault fault = {ACCESS_OUT_OF_RANGE, kernel_site(), kernel_site(), .access = access,
                        .writes = writes};
  if (slot && slot->owner) {
    const struct part *part = mirror_part(slot->owner, span.begin);
    fault.site = part->site;
    fault.memory = span;
    fault.base = part->base;
    fault.after_unmap = !slot->in_use;
  }
  if (fault.site)
    fault_report(fault);
}

static void examine(struct span span, bool writes, const void *access) {
  FOR_EACH_RUN(run, span, MAPPED) {
    struct mirror *mirror = run.state ? mirror_of_memory(run.span) : NULL;
    if (mirror && !writes && !mirror->escaped)
      check_read(mirror, span_overlap(run.span, mirror->memory), access);
    if (mirror)
      record_access(run.span, writes);
    else if (in_arena(run.span.begin))
      report_overrun(run.span, writes, access);
    else if (!(shadow_common(run.span) & READABLE))
      kernel_touches_foreign(run.span, writes, access);
  }
}

void device_access(struct span span, bool writes, const void *access) {
  if (span.begin == (uintptr_t)canary_bait) {
    canary_sang = true;
    return;
  }
  uint8_t common = shadow_common(span), needed = writes ? MAPPED : MAPPED | VALID;
  if (common & (writes ? DIRTY : READABLE))
    return;
  if ((common & needed) == needed) {
    record_access(span, writes);
  } else if (!subscriber) {
    /* An audit build that runs by itself gets out of its own way. */
    shadow_set(span_hull(page_around(span.begin), span), DEVICE_OWN);
  } else if (!tracer_lock_is_mine() && ledger_open()) {
    tracer_lock();
    examine(span, writes, access);
    tracer_unlock();
  }
}

EXPORT void mapwise_audit_device_access(uintptr_t address, size_t size, bool writes,
                                        const void *caller) {
  device_access(span_of((void *)address, size), writes, caller);
}

static void host_write(struct span span) {
  FOR_EACH_RUN(run, span, HOST_STALE | HOST_WATCHED | MAPPED)
    if (run.state && !(run.state & MAPPED)) {
      shadow_change(run.span, HOST_CHECKSUM | HOST_STALE | HOST_WATCHED, HOST_CHANGED);
      queue_pages(run.span);
    }
}

static void host_read(struct span span, const void *access) {
  FOR_EACH_RUN(run, span, HOST_STALE | MAPPED)
    if (run.state == HOST_STALE && !tracer_lock_is_mine() && ledger_open()) {
      tracer_lock();
      coherence_stale_host_read(run.span, access);
      tracer_unlock();
    }
}

EXPORT void mapwise_audit_host_access(uintptr_t address, size_t size, bool writes,
                                      const void *caller) {
  struct span span = span_of((void *)address, size);
  if (!shadow_ready || !subscriber || !shadow_any_page_marked(span))
    return;
  if (writes)
    host_write(span);
  else
    host_read(span, caller);
}
