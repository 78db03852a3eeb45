#include "inside/trace/mappings.h"

#include "base/basics.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"

#include <stdlib.h>

enum { LARGEST_SCALAR = 16, LARGEST_IMPLICIT_OBJECT = 128 };

struct waiting_upload {
  struct span target;
  struct site_record *site;
  size_t fresh;
  uint64_t ticks;
};

/* Most mappings live for one construct, so the newest few wait outside the set. */
enum { YOUNG = 8 };
static struct mapping *young[YOUNG];
static struct span_set older;
static struct mapping *free_list;
static uint64_t serial, kernel_epoch[MAX_DEVICES];
static _Atomic bool any_mapped[MAX_DEVICES];

/* How often each piece of data has been unmapped. One that collides with another starts again. */
static struct releases {
  uint32_t tag, count;
} releases[1 << 17];

bool clause_is_minor(const struct clause *clause, size_t bytes) {
  if (bytes <= LARGEST_SCALAR || !clause)
    return bytes <= LARGEST_SCALAR;
  return clause->type & MAP_FIRSTPRIVATE ||
         (clause->site && clause->site->origin == FROM_DESCRIPTOR) ||
         (bytes <= LARGEST_IMPLICIT_OBJECT &&
          (clause->is_storage || clause->type & (MAP_IMPLICIT | MAP_MEMBER_OF)) &&
          !(clause->type & MAP_POINTEE));
}

/* Explicit allocations belong to no host data, so those of one size from one call count as one. */
static struct releases *releases_of(const struct mapping *mapping) {
  uint64_t what = span_size(mapping->host) ? mapping->host.begin : (uintptr_t)mapping->site;
  uint64_t hash =
      scramble(what ^ span_size(mapping->allocation) << 24 ^ (uint64_t)mapping->device << 58);
  struct releases *slot = &releases[(hash >> 40) % COUNT_OF(releases)];
  uint32_t tag = (uint32_t)(hash >> 8);
  if (slot->tag != tag)
    *slot = (struct releases){tag, 0};
  return slot;
}

struct mapping *mapping_at(uintptr_t address) {
  for (size_t i = 0; i < YOUNG; i++)
    if (young[i] && span_contains(young[i]->allocation, span_at(address)))
      return young[i];
  return span_set_find(&older, span_at(address));
}

bool mapping_lives(uint64_t wanted, uintptr_t address) {
  const struct mapping *mapping = mapping_at(address);
  return mapping && mapping->serial == wanted;
}

static void count_allocation(const struct mapping *mapping, uint64_t ticks) {
  struct site_totals *totals = &mapping->site->totals;
  size_t bytes = span_size(mapping->allocation);
  cost_add(&totals->allocations, bytes, ticks);
  if (mapping->may_leak)
    cost_add(&totals->still_mapped, bytes, 0);
  uint64_t before = mapping->is_minor ? 0 : releases_of(mapping)->count;
  if (before) {
    cost_add(&totals->reallocations, bytes, ticks);
    totals->most_allocations = max_size(totals->most_allocations, before + 1);
  }
}

struct mapping *mapping_add(const struct construct *construct, const struct clause *clause,
                            struct site_record *site, const struct event *event, uint64_t ticks) {
  struct mapping *mapping = free_list ? free_list : allocate_zeroed(sizeof *mapping);
  free_list = mapping->next_free;
  bool explicit = construct->call == CALL_ALLOCATE, users = clause && site->origin != FROM_RUNTIME;
  *mapping = (struct mapping){
      .allocation = span_of(event->device_memory, event->bytes),
      .made_for = event->host,
      .serial = ++serial,
      .device = event->device,
      .site = site,
      /* LLVM never frees the struct that a mapper maps, whatever the program does. */
      .may_leak = explicit || (users && construct->kind == ENTER_CONSTRUCT &&
                               (!clause->under_mapper || clause->type & MAP_POINTEE)),
      .is_minor = !(explicit || users) || clause_is_minor(clause, event->bytes),
      .is_host_memory = construct->kind == API_CALL && !explicit};
  if (clause && !(clause->type & MAP_FIRSTPRIVATE)) {
    if (!any_mapped[event->device])
      any_mapped[event->device] = true;
    /* Padding for alignment comes first. */
    mapping->host = clause->host;
    mapping->distance = mapping->allocation.end - clause->host.end;
  }
  struct mapping **slot = &young[serial % YOUNG];
  if (*slot)
    span_set_add(&older, &(*slot)->allocation);
  *slot = mapping;
  count_allocation(mapping, ticks);
  return mapping;
}

static void count_in_vain(const struct waiting_upload *upload, size_t bytes,
                          struct site_record *partner) {
  if (bytes == 0)
    return;
  cost_add(&upload->site->totals.waste[SENT_IN_VAIN], bytes,
           (uint64_t)((double)upload->ticks * (double)bytes / (double)span_size(upload->target)));
  upload->site->waste_partner[SENT_IN_VAIN] = ledger_reference(partner);
}

static void drop_waiting(struct mapping *mapping, bool in_vain) {
  for (struct waiting_upload *upload;
       mapping->waiting.root && (upload = span_set_find(&mapping->waiting, mapping->allocation));) {
    if (in_vain)
      count_in_vain(upload, upload->fresh, NULL);
    span_set_remove(&mapping->waiting, &upload->target);
    free(upload);
  }
}

static bool nothing_ran(const struct mapping *mapping) {
  return mapping->waiting_since == kernel_epoch[mapping->device] && !mapping->handed_out;
}

void mapping_read(struct mapping *mapping) {
  drop_waiting(mapping, false);
}

void mapping_uploaded(struct mapping *mapping, struct span target, struct site_record *site,
                      size_t fresh, uint64_t ticks) {
  if (!nothing_ran(mapping))
    drop_waiting(mapping, false);
  mapping->waiting_since = kernel_epoch[mapping->device];
  for (struct waiting_upload *earlier; (earlier = span_set_find(&mapping->waiting, target));) {
    /* Patching a small part is fine. Of two copies of the same bytes, only one is waste. */
    size_t covered = span_size(span_overlap(earlier->target, target)),
           repeated = span_size(target) - fresh;
    if (2 * covered >= span_size(earlier->target) && covered > repeated)
      count_in_vain(earlier, min_size(covered - repeated, earlier->fresh), site);
    span_set_remove(&mapping->waiting, &earlier->target);
    free(earlier);
  }
  struct waiting_upload *upload = allocate_zeroed(sizeof *upload);
  *upload = (struct waiting_upload){target, site, fresh, ticks};
  if (!span_set_add(&mapping->waiting, &upload->target))
    free(upload);
}

bool mappings_were_made(int device) {
  return device >= 0 && device < MAX_DEVICES && any_mapped[device];
}

void mappings_kernel_runs(int device) {
  kernel_epoch[device]++;
}

void mapping_is_no_leak(struct mapping *mapping) {
  struct site_totals *totals = &mapping->site->totals;
  if (mapping->may_leak && totals->still_mapped.count) {
    totals->still_mapped.count--;
    totals->still_mapped.bytes -= span_size(mapping->allocation);
  }
  mapping->may_leak = false;
}

struct site_record *mapping_remove(struct mapping *mapping) {
  drop_waiting(mapping, nothing_ran(mapping));
  mapping_is_no_leak(mapping);
  if (!mapping->is_minor)
    releases_of(mapping)->count++;

  if (young[mapping->serial % YOUNG] == mapping)
    young[mapping->serial % YOUNG] = NULL;
  else
    span_set_remove(&older, &mapping->allocation);
  mapping->next_free = free_list;
  free_list = mapping;
  return mapping->site;
}
