/* The device memory that is allocated now, and the waste that shows in how it comes and goes.
 * Needs the lock. */
#pragma once

#include "inside/trace/construct.h"

struct mapping {
  struct span allocation;
  struct span host;     /* Empty unless the memory is a copy of host data. */
  uintptr_t distance;   /* From a host address to its device address. */
  const void *made_for; /* The host address that the runtime named when it allocated. */
  uint64_t serial;
  int device;
  struct site_record *site;
  bool may_leak;           /* It is the program's to unmap. */
  bool is_minor;           /* Too small for its allocations to be worth a finding. */
  bool handed_out;         /* Code that the tracer cannot see may use it. */
  bool filled;             /* A copy has gone to it or from it. */
  bool is_host_memory;     /* Pinned or managed. */
  struct span_set waiting; /* Uploads that no kernel has run after. */
  uint64_t waiting_since;
  struct mapping *next_free;
  void *audit;
};

/* Copies and allocations of scalars, and of the small objects that compilers map on their own,
 * cannot be avoided by any clause. */
bool clause_is_minor(const struct clause *clause, size_t bytes);

/* `clause` is NULL for an API call and for the runtime's own memory. */
struct mapping *mapping_add(const struct construct *construct, const struct clause *clause,
                            struct site_record *site, const struct event *event, uint64_t ticks);

/* The program has done its part to unmap it, whether or not the runtime releases it. */
void mapping_is_no_leak(struct mapping *mapping);

/* Returns the site that had allocated it. */
struct site_record *mapping_remove(struct mapping *mapping);

/* The mapping that holds a device address, or NULL. */
struct mapping *mapping_at(uintptr_t address);
bool mapping_lives(uint64_t serial, uintptr_t address);

/* An upload is in vain if it is overwritten or unmapped before any kernel runs. `fresh` is the part
 * of it that is no waste of another kind. */
void mapping_uploaded(struct mapping *mapping, struct span target, struct site_record *site,
                      size_t fresh, uint64_t ticks);
void mapping_read(struct mapping *mapping);
void mappings_kernel_runs(int device);

/* Whether a clause has ever allocated on the device. Needs no lock. */
bool mappings_were_made(int device);
