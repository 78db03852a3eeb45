/* Times each operation of the runtime, and records it for the clause that caused it. */
#pragma once

#include "inside/trace/construct.h"

/* Makes an initialised construct this thread's current one. Needs the lock. */
void operations_enter(struct construct *construct);

/* After the runtime has returned, and so has finished all that it started. Takes the lock. */
void operations_leave(struct construct *construct);

/* The runtime's reports of one operation of this thread's construct. `last` says that nothing
 * follows which would wait for the device. Both take the lock. */
void operation_begins(const struct event *event);
void operation_ends(const struct event *event, bool last);

/* Adds what a mapper maps to this thread's construct. */
void operations_add_component(void *base, void *begin, int64_t size, int64_t type,
                              const char *name);

/* Notes that host code has got hold of a device address. */
void operations_hand_out(const void *device_address);
