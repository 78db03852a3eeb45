/* Works out which clause an operation of the runtime is for. Needs the lock. */
#pragma once

#include "inside/trace/mappings.h"

struct cause {
  struct site_record *site;
  struct clause *clause; /* NULL for a call, a kernel, and what the runtime does for itself. */
};

/* `mapping` holds the event's device memory, or is NULL. The clause is marked as having acted. */
struct cause attribute(struct construct *construct, const struct event *event,
                       const struct mapping *mapping);
