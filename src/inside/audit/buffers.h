/* The blocks of device memory, each with the host range that it is a copy of, if any.
 * Needs the lock. */
#pragma once

#include "inside/audit/arena.h"
#include "inside/audit/shadow.h"
#include "inside/trace/subscriber.h"

/* What one clause put into a buffer. A struct's members share one buffer. */
struct buffer_part {
  struct span memory;
  uintptr_t base; /* The device address of the variable's element 0. */
  struct site_record *site;
};

struct device_buffer {
  struct span host; /* Empty for an explicit allocation. */
  struct span memory;
  uintptr_t distance;      /* From a host address to its device address. */
  struct mapping *mapping; /* NULL for a declare-target variable, and once it is released. */
  struct line_use *lines;
  struct span_set uploads;
  struct site_record *skipped[2]; /* The last map that did not copy, since the last one that did. */
  struct site_record *ended_by;   /* The clause that released it. */
  uint64_t library_calls;         /* Their count when its contents were last known. */
  uint64_t held_at;               /* The time of the last directive that changed `holds`. */
  uint64_t written_at; /* The time of the last kernel that is known to have written it. */
  int32_t holds;       /* How often the program has entered it and not exited. */
  uint32_t part_count;
  uint16_t comparisons; /* The occasions to look for a library's writes, once those are sampled. */
  int8_t device;
  bool host_freed;
  bool left_over; /* Another host object has its address now, and has not been uploaded. */
  bool has_attachments;
  bool results_read; /* A kernel has read what an earlier one wrote. */
  /* Of its latest upload over such results: the host had changed a part; it sent zeros; the results
   * look like scratch data. */
  bool mixed_upload, is_reset, perhaps_reset;
  bool escaped; /* Host code has its device address, so its range must stay as it is. */
  bool unseen;  /* A library may have used that address. */
  struct buffer_part parts[];
};

/* The arena's slots hand the runtime its next block of device memory, through malloc(). */
void buffer_prepare(const struct construct *construct, const struct event *event,
                    const struct clause *clause);
void *buffer_claim_memory(size_t bytes);
struct device_buffer *buffer_create(struct mapping *mapping, const struct construct *construct);
void buffer_create_global(int device, struct span host, uintptr_t device_address, const char *name);

/* Makes an explicit allocation the copy of a host range of its size, or of none if that is empty.
 */
void buffer_associate(struct device_buffer *buffer, struct span host);

/* The buffer stays with its slot, to name what a later access was aimed at. */
void buffer_retire(struct device_buffer *buffer);

/* The live buffer that holds a device address, or NULL. */
struct device_buffer *buffer_at(uintptr_t address);

/* The lowest live buffer whose host range on a device overlaps `span`, or NULL. */
struct device_buffer *buffer_of_host(int device, struct span span);

/* The buffer that a clause names, or points into, or NULL. */
struct device_buffer *buffer_of_clause(int device, const struct clause *clause);

/* Walks over the buffers of a host range on all devices. Start it zeroed but for the span. */
struct buffer_walk {
  struct span span;
  int device;
  uintptr_t done;
};
struct device_buffer *buffer_walk_next(struct buffer_walk *walk);

#define FOR_EACH_BUFFER(buffer, host)                                                              \
  for (struct buffer_walk walk = {host}; walk.device >= 0; walk.device = -1)                       \
    for (struct device_buffer * (buffer); ((buffer) = buffer_walk_next(&walk));)

/* The declare-target variable after `previous`, or the first for NULL. */
struct device_buffer *buffer_next_global(const struct device_buffer *previous);

/* Calls `visit` for every live buffer. */
void buffers_visit(void (*visit)(struct device_buffer *buffer));

/* Whether more than one device has been used, so that a host range may have several buffers. */
bool buffers_on_several_devices(void);

/* The part at a device address, or else the nearest. */
const struct buffer_part *buffer_part_at(const struct device_buffer *buffer, uintptr_t address);

/* Lines lie on multiples of their size in host memory, so a buffer's are named by host address.
 * An explicit allocation has a distance of 0. */
static inline struct span on_host(const struct device_buffer *buffer, struct span memory) {
  return span_shifted(memory, -buffer->distance);
}

ALWAYS_INLINE struct line_use *use_of(const struct device_buffer *buffer, uintptr_t line) {
  return &buffer->lines[line / LINE_BYTES - (buffer->memory.begin - buffer->distance) / LINE_BYTES];
}

/* Whether the audit knows which of the buffer and its host range is current. */
static inline bool is_coherent(const struct device_buffer *buffer) {
  return span_size(buffer->host) && !buffer->unseen && !buffer->host_freed;
}

/* Tells a buffer from all that came before it, also at the same address. */
static inline uintptr_t buffer_identity(const struct device_buffer *buffer) {
  return buffer->mapping ? buffer->mapping->serial : buffer->memory.begin;
}
