#include "inside/audit/mirrors.h"

#include "base/basics.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/tracer_lock.h"

#include <stdlib.h>

static struct span_set by_host[MAX_DEVICES], by_memory;
static int device_count;

/* Between the start and the end of one allocation by the runtime. */
static _Thread_local struct {
  struct slot *slot;
  const struct clause *clause;
  bool claimed;
} prepared;

void mirror_prepare(const struct event *event, const struct clause *clause) {
  const struct construct *construct = current_construct;
  bool device_memory = construct->kind != API_CALL || construct->call == CALL_ALLOCATE;
  size_t lead = clause && clause->base < clause->host.begin ? clause->host.begin - clause->base : 0;
  prepared.slot = device_memory ? arena_allocate(event->bytes, lead) : NULL;
  prepared.clause = clause;
  prepared.claimed = false;
}

void *mirror_claim_memory(size_t bytes) {
  if (!prepared.slot || prepared.claimed || span_size(prepared.slot->block) != bytes ||
      tracer_lock_is_mine())
    return NULL;
  prepared.claimed = true;
  return (void *)prepared.slot->block.begin;
}

static void enlist(struct mirror *mirror) {
  span_set_add(&by_memory, &mirror->memory);
  device_count = mirror->device >= device_count ? mirror->device + 1 : device_count;
  if (span_size(mirror->host) && !span_set_add(&by_host[mirror->device], &mirror->host))
    mirror->host.end = mirror->host.begin;
  shadow_mark_pages(mirror->host);
  shadow_mark_pages(mirror->memory);
}

static struct mirror *add_part(struct mirror *mirror, struct part part) {
  /* Room for a power of two of them. */
  if (mirror->part_count && !(mirror->part_count & (mirror->part_count - 1)))
    mirror = reallocate(mirror, sizeof *mirror + 2 * mirror->part_count * sizeof part);
  mirror->parts[mirror->part_count++] = part;
  return mirror;
}

static struct mirror *add_clause(struct mirror *mirror, const struct clause *clause) {
  return add_part(mirror, (struct part){span_shifted(clause->host, mirror->distance),
                                        clause->base + mirror->distance, clause->site});
}

static struct mirror *add_parts(struct mirror *mirror, const struct mapping *mapping,
                                const struct construct *construct) {
  const struct clause *clause = prepared.clause;
  if (span_size(mirror->host) && clause->site)
    return add_clause(mirror, clause);
  /* A mapper's members are many and get no advice of their own, so one part stands for them all. */
  if (span_size(mirror->host) && !clause->under_mapper)
    for (const struct clause *member = clause + 1;
         member < construct->clauses + construct->count && member->type & MAP_MEMBER_OF; member++)
      if (member->site && span_size(member->host) && span_contains(mirror->host, member->host))
        mirror = add_clause(mirror, member);
  if (mirror->part_count == 0)
    mirror = add_part(mirror, (struct part){mirror->memory, mirror->memory.begin, mapping->site});
  return mirror;
}

void mirror_create(struct mapping *mapping, const struct construct *construct) {
  struct slot *slot = prepared.slot;
  prepared.slot = NULL;
  if (!slot || !mapping || mapping->allocation.begin != slot->block.begin) {
    /* Pinned and managed memory is open to both sides. */
    if (mapping) {
      shadow_mark_pages(mapping->allocation);
      shadow_set(mapping->allocation, DEVICE_OWN);
      ledger->untracked_memory |= !mapping->is_host_memory;
    }
    if (slot)
      arena_free(slot);
    return;
  }
  struct mirror *mirror = allocate_zeroed(sizeof *mirror + sizeof(struct part));
  *mirror = (struct mirror){.host = mapping->host,
                            .memory = span_size(mapping->host)
                                          ? span_shifted(mapping->host, mapping->distance)
                                          : mapping->allocation,
                            .distance = mapping->distance,
                            .device = mapping->device,
                            .slot = slot};
  mirror = add_parts(mirror, mapping, construct);
  free(slot->owner);
  slot->owner = mapping->audit = mirror;
  enlist(mirror);
  shadow_set(mirror->memory, MAPPED);
}

void mirror_create_global(int device, struct span host, uintptr_t device_address,
                          const char *name) {
  struct span memory = span_of((void *)device_address, span_size(host));
  if (mirror_of_host(device, host))
    return;
  struct mirror *mirror = allocate_zeroed(sizeof *mirror + sizeof(struct part));
  *mirror = (struct mirror){
      .host = host, .memory = memory, .distance = memory.begin - host.begin, .device = device};
  struct site_record *site =
      site_new((struct site_key){.device = device}, FROM_GLOBAL, name, 0, (void *)host.begin);
  mirror = add_part(mirror, (struct part){memory, memory.begin, site});
  enlist(mirror);
  /* Both copies start with the initialiser's value. */
  shadow_set(memory, MAPPED | FILLED);
  FOR_EACH_RUN(run, host, HOST_WATCHED)
    if (run.state)
      shadow_change(span_shifted(run.span, mirror->distance), 0, VALID);
}

void mirror_retire(struct mirror *mirror) {
  span_set_remove(&by_memory, &mirror->memory);
  if (span_size(mirror->host))
    span_set_remove(&by_host[mirror->device], &mirror->host);
  shadow_set(mirror->memory, 0);
  arena_free(mirror->slot);
}

struct mirror *mirror_of_memory(struct span span) {
  char *member = span_set_first(&by_memory, span);
  return member ? (struct mirror *)(member - offsetof(struct mirror, memory)) : NULL;
}

struct mirror *mirror_of_host(int device, struct span span) {
  return device >= 0 && device < device_count ? span_set_first(&by_host[device], span) : NULL;
}

struct mirror *mirror_walk_next(struct mirror_walk *walk) {
  for (; walk->device < device_count; walk->device++, walk->done = 0) {
    struct mirror *mirror = mirror_of_host(
        walk->device, span_overlap(walk->span, (struct span){walk->done, UINTPTR_MAX}));
    if (mirror) {
      walk->done = mirror->host.end;
      return mirror;
    }
  }
  return NULL;
}

static uintptr_t distance_to(struct span span, uintptr_t address) {
  return address < span.begin ? span.begin - address
         : address < span.end ? 0
                              : address - span.end + 1;
}

const struct part *mirror_part(const struct mirror *mirror, uintptr_t address) {
  const struct part *nearest = mirror->parts;
  for (const struct part *part = nearest; part < mirror->parts + mirror->part_count; part++)
    if (distance_to(part->memory, address) < distance_to(nearest->memory, address))
      nearest = part;
  return nearest;
}
