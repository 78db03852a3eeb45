#include "inside/audit/device_accesses.h"

#include "base/basics.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/host_pointers.h"
#include "inside/audit/images.h"
#include "inside/audit/kernels.h"
#include "inside/audit/stale.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/modules.h"
#include "inside/core/tracer_lock.h"
#include "llvm/image_path.h"

/* Up to here a partly filled value is a struct with padding or with room to spare. */
enum { LARGEST_STRUCT = 256 };

static struct fault kernel_fault(enum fault_kind kind, bool writes, const void *access) {
  const struct construct *construct = kernel.construct;
  return (struct fault){kind,
                        kernel.site,
                        .access = access,
                        .outer = construct ? construct->stack : 0,
                        .kernel = kernel.site,
                        .reader = kernel.site,
                        .by_kernel = true,
                        .writes = writes};
}

static struct fault about(struct fault fault, const struct device_buffer *buffer,
                          struct span memory) {
  const struct buffer_part *part = buffer_part_at(buffer, memory.begin);
  fault.site = part->site;
  fault.memory = memory;
  fault.base = part->base;
  return fault;
}

static void queue_page(uintptr_t address, bool writes, const void *access) {
  shadow_queue_page(DEVICE_PAGES, address);
  if (!kernel.construct || !in_arena(address) || in_arena_of(kernel.device, address) ||
      !tracer_lock_unless_mine())
    return;
  const struct device_buffer *buffer = buffer_at(address);
  if (buffer) {
    struct fault fault =
        about(kernel_fault(OTHER_DEVICES_MEMORY, writes, access), buffer, span_at(address));
    fault_report(&fault);
  }
  tracer_unlock();
}

EXPORT void mapwise_audit_queue(uintptr_t address, const void *caller) {
  queue_page(address, *shadow_of(address) & NEW_WRITE, caller);
}

static void record_access(struct span span, bool writes, const void *access) {
  uint8_t *shadow = shadow_of(span.begin);
  for (size_t i = 0; i < span_size(span); i++)
    shadow[i] |= writes ? WRITE_ADDS(uint8_t) : READ_ADDS(uint8_t, shadow[i]);
  for (uintptr_t at = span.begin; at < span.end; at = page_around(at).end)
    if (!(*card_of(at) & CARD_QUEUED))
      queue_page(at, writes, access);
}

static void check_read(struct device_buffer *buffer, struct span span, const void *access) {
  struct span unfilled = {0};
  size_t unfilled_bytes = 0, size = span_size(span);
  FOR_EACH_LINE(line, span) {
    uint64_t empty = line.bytes & ~shadow_having(line.at, FILLED),
             outdated = line.bytes & shadow_where(line.at, VALID | FILLED, FILLED);
    while (outdated && is_coherent(buffer))
      stale_device_read(buffer, take_run(line.at, &outdated),
                        kernel_fault(STALE_ON_DEVICE, false, access));
    shadow_update(line.at, outdated, 0, VALID);
    unfilled = span_hull(unfilled, byte_hull(line.at, empty));
    unfilled_bytes += byte_count(empty);
  }
  if (size <= LARGEST_STRUCT ? unfilled_bytes < size : 2 * unfilled_bytes < size)
    return;
  const struct live_array *array =
      span_size(buffer->host) ? array_at(span.begin - buffer->distance) : NULL;
  struct fault fault = about(kernel_fault(UNINITIALIZED, false, access), buffer, unfilled);
  struct site_record *absent = array ? array->absent_copy[UP] : NULL;
  fault.array = array ? array->record : NULL;
  fault.culprit = absent ? absent : buffer->skipped[UP];
  fault.cause = absent ? FOUND_ABSENT : fault.culprit ? FOUND_PRESENT : NO_CULPRIT;
  if (!array || !array->bypassed)
    fault_report(&fault);
  /* What follows from this bug is no second one. */
  shadow_change(span, 0, VALID | FILLED);
}

static void report_overrun(struct span span, bool writes, const void *access) {
  const struct arena_slot *slot = arena_slot_at(span.begin);
  const struct device_buffer *buffer = slot ? slot->owner : NULL;
  struct fault fault = kernel_fault(ACCESS_OUT_OF_RANGE, writes, access);
  if (buffer)
    fault = about(fault, buffer, span);
  if (buffer && !buffer->mapping) {
    fault.kind = RELEASED_DEVICE_MEMORY;
    fault.culprit = buffer->ended_by;
  }
  if (fault.site)
    fault_report(&fault);
}

static void examine(struct span span, bool writes, const void *access) {
  while (span_size(span)) {
    struct device_buffer *buffer = buffer_at(span.begin);
    struct span piece = buffer ? span_overlap(span, buffer->memory) : span_at(span.begin);
    while (!buffer && piece.end < span.end && !(*shadow_of(piece.end) & MAPPED))
      piece.end++;
    if (buffer && !writes && !buffer->unseen)
      check_read(buffer, piece, access);
    if (buffer)
      record_access(piece, writes, access);
    else if (in_arena(piece.begin))
      report_overrun(piece, writes, access);
    else if (!(shadow_common(piece) & READ_SEEN))
      kernel_touches_other_memory(piece, writes, access);
    span.begin = piece.end;
  }
}

void device_access(struct span span, bool writes, const void *access) {
  if (span.begin == (uintptr_t)self_test_address) {
    self_test_passed = true;
    return;
  }
  uint8_t common = shadow_common(span), needed = writes ? MAPPED : MAPPED | VALID;
  if (common & (writes ? WRITE_SEEN : READ_SEEN))
    return;
  if ((common & needed) == needed) {
    record_access(span, writes, access);
  } else if (!subscriber) {
    /* An audit build that runs by itself gets out of its own way. */
    shadow_set(span_hull(page_around(span.begin), span), DEVICE_OWN);
  } else if (ledger_open()) {
    tracer_lock();
    examine(span, writes, access);
    tracer_unlock();
  }
}

EXPORT void mapwise_audit_device_access(uintptr_t address, size_t size, bool writes,
                                        const void *caller) {
  device_access(span_of((void *)address, size), writes, caller);
}

/* The hook is inlined, so this function's return address is in the user's code. */
EXPORT void mapwise_audit_device_atomic(uintptr_t address, size_t size, bool writes) {
  struct span span = span_of((void *)address, size);
  uint8_t needed = writes ? MAPPED : MAPPED | VALID;
  if (!kernel.has_atomics)
    kernel.has_atomics = true;
  if ((shadow_common(span) & needed) != needed) {
    device_access(span, writes, __builtin_return_address(0));
    return;
  }
  /* An atomic access is aligned, and so is its shadow. */
  uint64_t *word = (uint64_t *)shadow_of(address / 8 * 8);
  for (size_t done = 0; done < size; done += 8, word++) {
    uint64_t own = ALL_BYTES >> (64 - 8 * min_size(size, 8)) << address % 8 * 8;
    __atomic_fetch_or(word, own & (writes ? WRITE_ADDS(uint64_t) : READ_ADDS(uint64_t, *word)),
                      __ATOMIC_RELAXED);
  }
  if (!(*card_of(address) & CARD_QUEUED))
    queue_page(address, writes, __builtin_return_address(0));
}

EXPORT void mapwise_audit_device_calls(uintptr_t function, const void *caller) {
  const struct hooked_module *module = hooked_module_at(function);
  struct module_place place;
  if (!kernel.construct || kernel.calls_host_code || (module && module->is_image) ||
      (module_of(function, &place) &&
       (is_image_path(place.name) || is_system_module(place.name))) ||
      !tracer_lock_unless_mine())
    return;
  kernel.calls_host_code = true;
  if (!kernel.follows_member && !images_is_indirect(function)) {
    struct fault fault = kernel_fault(HOST_FUNCTION, false, caller);
    fault.host_write = call_stack_of_one((const void *)(function + 1));
    fault_report(&fault);
  }
  tracer_unlock();
}
