/* A mirror is a block of device memory, and the host range that it is a copy of, if any.
 * Needs the lock. */
#pragma once

#include "inside/audit/arena.h"
#include "inside/trace/subscriber.h"

/* What one clause put into a mirror. A struct's members share one mirror. */
struct part {
  struct span memory;
  uintptr_t base; /* The device address of the variable's element 0. */
  struct site_record *site;
};

struct mirror {
  struct span host; /* Empty for an explicit allocation. */
  struct span memory;
  uintptr_t distance; /* From a host address to its device address. */
  int device;
  struct slot *slot;              /* NULL for a declare-target variable. */
  struct site_record *skipped[2]; /* The last map that did not copy, since the last one that did. */
  bool host_freed;
  bool escaped; /* Host code has its device address, so anything may happen to it unseen. */
  struct span_set uploads;
  size_t part_count;
  struct part parts[];
};

/* The arena's slots hand the runtime its next block of device memory, through malloc(). */
void mirror_prepare(const struct event *event, const struct clause *clause);
void *mirror_claim_memory(size_t bytes);
void mirror_create(struct mapping *mapping, const struct construct *construct);
void mirror_create_global(int device, struct span host, uintptr_t device_address, const char *name);

/* The mirror stays with its slot, to name what a later access was aimed at. */
void mirror_retire(struct mirror *mirror);

/* The lowest live mirror whose device memory, or whose host range on a device, overlaps `span`. */
struct mirror *mirror_of_memory(struct span span);
struct mirror *mirror_of_host(int device, struct span span);

/* Walks over the mirrors of a host range on all devices. Start it zeroed but for the span. */
struct mirror_walk {
  struct span span;
  int device;
  uintptr_t done;
};
struct mirror *mirror_walk_next(struct mirror_walk *walk);

/* The part at a device address, or else the nearest. */
const struct part *mirror_part(const struct mirror *mirror, uintptr_t address);
