/* Times each operation of the runtime, and books it on the clause that caused it. */
#pragma once

#include "trace/construct.h"

extern const struct observer operations_observer;

/* Makes an initialised construct this thread's current one. Needs the lock. */
void operations_enter(struct construct *construct);

/* After the runtime has returned, and so has finished all that it started. Takes the lock. */
void operations_leave(struct construct *construct);

/* The runtime does an asynchronous call's work later, on another thread. This notes who asked. */
void operations_expect(const void *destination, enum call_kind call, const char *function,
                       const void *caller);

/* Adds what a mapper maps to this thread's construct. */
void operations_add_component(void *base, void *begin, int64_t size, int64_t type,
                              const char *name);

/* Notes that host code has got hold of a device address. */
void operations_hand_out(const void *device_address);
