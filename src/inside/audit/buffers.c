#include "inside/audit/buffers.h"

#include "base/basics.h"
#include "inside/audit/floor.h"
#include "inside/audit/shadow.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/core/tracer_lock.h"

#include <string.h>

static struct span_set by_host[MAX_DEVICES], globals;
static int device_count;
static uint64_t devices_used;

/* Between the start and the end of one allocation by the runtime. */
static _Thread_local struct {
  struct arena_slot *slot;
  const struct clause *clause;
  bool claimed;
} prepared;

void buffer_prepare(const struct construct *construct, const struct event *event,
                    const struct clause *clause) {
  bool device_memory = construct->kind != API_CALL || construct->call == CALL_ALLOCATE;
  size_t lead = clause && clause->base < clause->host.begin ? clause->host.begin - clause->base : 0;
  prepared.slot = device_memory ? arena_allocate(event->device, event->bytes, lead) : NULL;
  prepared.clause = clause;
  prepared.claimed = false;
}

void *buffer_claim_memory(size_t bytes) {
  if (!prepared.slot || prepared.claimed || span_size(prepared.slot->block) != bytes ||
      tracer_lock_is_mine())
    return NULL;
  prepared.claimed = true;
  return (void *)prepared.slot->block.begin;
}

static struct device_buffer **recent_slot(uintptr_t host) {
  static struct device_buffer *recent[64];
  return &recent[scramble(host) >> 58];
}

static size_t line_use_bytes(const struct device_buffer *buffer) {
  struct span host = on_host(buffer, buffer->memory);
  return (divide_up(host.end, LINE_BYTES) - host.begin / LINE_BYTES) * sizeof(struct line_use);
}

static void enlist(struct device_buffer *buffer) {
  device_count = buffer->device >= device_count ? buffer->device + 1 : device_count;
  devices_used |= (uint64_t)1 << buffer->device;
  floor_devices |= 1U << buffer->device % HOST_DEVICES;
  if (span_size(buffer->host) && !span_set_add(&by_host[buffer->device], &buffer->host))
    buffer->host.end = buffer->host.begin;
  *recent_slot(buffer->host.begin) = span_size(buffer->host) ? buffer : NULL;
  shadow_mark_pages(buffer->host, CARD_MARKED);
  memset(buffer->lines, 0, line_use_bytes(buffer));
}

static struct device_buffer *add_part(struct device_buffer *buffer, struct buffer_part part) {
  /* Room for a power of two of them. */
  if (buffer->part_count && !(buffer->part_count & (buffer->part_count - 1)))
    buffer = reallocate(buffer, sizeof *buffer + 2 * sizeof part * buffer->part_count);
  buffer->parts[buffer->part_count++] = part;
  return buffer;
}

static struct device_buffer *add_clause(struct device_buffer *buffer, const struct clause *clause) {
  return add_part(buffer, (struct buffer_part){span_shifted(clause->host, buffer->distance),
                                               clause->base + buffer->distance, clause->site});
}

static struct device_buffer *add_parts(struct device_buffer *buffer, const struct mapping *mapping,
                                       const struct construct *construct) {
  const struct clause *clause = prepared.clause;
  if (span_size(buffer->host) && clause->site)
    return add_clause(buffer, clause);
  /* A mapper's members are many and get no advice of their own, so one part stands for them all. */
  if (span_size(buffer->host) && !clause->under_mapper)
    for (const struct clause *member = clause + 1;
         member < construct->clauses + construct->count && member->type & MAP_MEMBER_OF; member++)
      if (member->site && span_size(member->host) && span_contains(buffer->host, member->host))
        buffer = add_clause(buffer, member);
  if (buffer->part_count == 0)
    buffer =
        add_part(buffer, (struct buffer_part){buffer->memory, buffer->memory.begin, mapping->site});
  return buffer;
}

struct device_buffer *buffer_create(struct mapping *mapping, const struct construct *construct) {
  struct arena_slot *slot = prepared.slot;
  prepared.slot = NULL;
  if (!slot || !mapping || mapping->allocation.begin != slot->block.begin) {
    /* Pinned and managed memory is open to both sides. */
    if (mapping) {
      shadow_mark_pages(mapping->allocation, CARD_MARKED);
      shadow_set(mapping->allocation, DEVICE_OWN);
      ledger->untracked_memory |= !mapping->is_host_memory;
    }
    if (slot)
      arena_free(slot, false);
    return NULL;
  }
  struct device_buffer *buffer = reallocate(slot->owner, sizeof *buffer + sizeof *buffer->parts);
  struct span memory = span_size(mapping->host) ? span_shifted(mapping->host, mapping->distance)
                                                : mapping->allocation;
  *buffer = (struct device_buffer){.host = mapping->host,
                                   .memory = memory,
                                   .distance = mapping->distance,
                                   .mapping = mapping,
                                   .lines = arena_line_use(memory.begin),
                                   .device = (int8_t)mapping->device};
  buffer = add_parts(buffer, mapping, construct);
  slot->owner = mapping->audit = buffer;
  enlist(buffer);
  shadow_set(buffer->memory, MAPPED);
  return buffer;
}

void buffer_create_global(int device, struct span host, uintptr_t device_address,
                          const char *name) {
  struct span memory = span_of((void *)device_address, span_size(host));
  if (buffer_of_host(device, host))
    return;
  struct device_buffer *buffer = allocate_zeroed(sizeof *buffer + sizeof *buffer->parts);
  *buffer = (struct device_buffer){.host = host,
                                   .memory = memory,
                                   .distance = memory.begin - host.begin,
                                   .device = (int8_t)device};
  buffer->lines = reallocate(NULL, line_use_bytes(buffer));
  struct site_record *site =
      site_new((struct site_key){.device = device}, FROM_GLOBAL, name, 0, (void *)host.begin);
  buffer = add_part(buffer, (struct buffer_part){memory, memory.begin, site});
  span_set_add(&globals, &buffer->memory);
  enlist(buffer);
  /* Both copies start with the initialiser's value, which need not cross. */
  shadow_set(memory, MAPPED | FILLED);
  FOR_EACH_LINE(line, host) {
    uint64_t unchanged = line.bytes & shadow_where(line.at, HOST_KIND, HOST_WATCHED) &
                         ~differing_bytes(line.at, line.at + buffer->distance, line.bytes);
    shadow_update(line.at + buffer->distance, unchanged, 0, VALID);
    floor_device_reads(device, line.at, unchanged);
  }
}

static void delist(struct device_buffer *buffer) {
  if (span_size(buffer->host))
    span_set_remove(&by_host[buffer->device], &buffer->host);
  *recent_slot(buffer->host.begin) = NULL;
}

void buffer_associate(struct device_buffer *buffer, struct span host) {
  delist(buffer);
  buffer->host = host;
  buffer->distance = span_size(host) ? buffer->memory.begin - host.begin : 0;
  buffer->host_freed = false;
  enlist(buffer);
  shadow_change(buffer->memory, READ_SEEN | WRITE_SEEN, 0);
}

void buffer_retire(struct device_buffer *buffer) {
  delist(buffer);
  shadow_set(buffer->memory, 0);
  arena_free(arena_slot_at(buffer->memory.begin),
             buffer->escaped || buffer->parts->site->origin == FROM_API ||
                 (buffer->parts->site->map_type & MAP_POINTEE && buffer->held_at));
  buffer->mapping = NULL;
}

struct device_buffer *buffer_at(uintptr_t address) {
  const struct arena_slot *slot = arena_slot_at(address);
  if (slot) {
    struct device_buffer *buffer = slot->owner;
    return buffer && buffer->mapping && span_contains(buffer->memory, span_at(address)) ? buffer
                                                                                        : NULL;
  }
  char *member = span_set_find(&globals, span_at(address));
  return member ? (struct device_buffer *)(member - offsetof(struct device_buffer, memory)) : NULL;
}

struct device_buffer *buffer_next_global(const struct device_buffer *previous) {
  const struct span *next =
      span_set_first(&globals, (struct span){previous ? previous->memory.end : 0, UINTPTR_MAX});
  return next ? buffer_at(next->begin) : NULL;
}

void buffers_visit(void (*visit)(struct device_buffer *buffer)) {
  for (struct device_buffer *global = NULL; (global = buffer_next_global(global));)
    visit(global);
  for (const struct arena_slot *slot = NULL; (slot = arena_next_slot(slot));)
    if (slot->in_use && slot->owner && ((struct device_buffer *)slot->owner)->mapping)
      visit(slot->owner);
}

bool buffers_on_several_devices(void) {
  return devices_used & (devices_used - 1);
}

struct device_buffer *buffer_of_host(int device, struct span span) {
  if (device < 0 || device >= device_count || !span_size(span))
    return NULL;
  /* One directive asks for the same few again and again. */
  struct device_buffer **known = recent_slot(span.begin), *buffer = *known;
  if (buffer && buffer->device == device && span_contains(buffer->host, span_at(span.begin)))
    return buffer;
  buffer = span_set_find(&by_host[device], span);
  if (buffer && buffer->host.begin > span.begin)
    return span_set_first(&by_host[device], span);
  if (buffer && buffer->host.begin == span.begin)
    *known = buffer;
  return buffer;
}

struct device_buffer *buffer_walk_next(struct buffer_walk *walk) {
  for (; walk->device < device_count; walk->device++, walk->done = 0) {
    struct device_buffer *buffer = buffer_of_host(
        walk->device, span_overlap(walk->span, (struct span){walk->done, UINTPTR_MAX}));
    if (buffer) {
      walk->done = buffer->host.end;
      return buffer;
    }
  }
  return NULL;
}

static uintptr_t distance_to(struct span span, uintptr_t address) {
  return address < span.begin ? span.begin - address
         : address < span.end ? 0
                              : address - span.end + 1;
}

const struct buffer_part *buffer_part_at(const struct device_buffer *buffer, uintptr_t address) {
  const struct buffer_part *nearest = buffer->parts;
  for (const struct buffer_part *part = nearest; part < buffer->parts + buffer->part_count; part++)
    if (distance_to(part->memory, address) < distance_to(nearest->memory, address))
      nearest = part;
  return nearest;
}

struct device_buffer *buffer_of_clause(int device, const struct clause *clause) {
  if (clause->type & MAP_FIRSTPRIVATE || !clause->host.begin)
    return NULL;
  struct device_buffer *buffer =
      buffer_of_host(device, span_size(clause->host) ? clause->host : span_at(clause->host.begin));
  if (buffer || span_size(clause->host))
    return buffer;
  /* The runtime also finds a mapping that starts later, if the pointer is its base. */
  buffer = buffer_of_host(device, (struct span){clause->host.begin, UINTPTR_MAX});
  return buffer && buffer->parts->base - buffer->distance <= clause->host.begin ? buffer : NULL;
}
