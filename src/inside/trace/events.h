/* Takes the recorder's events, and gives a construct to those that come outside any. */
#pragma once

#include "inside/trace/construct.h"

extern const struct event_callbacks trace_callbacks;

/* The runtime does an asynchronous call's work later, on another thread. This notes who asked. */
void events_expect(const void *destination, enum call_kind call, const char *function,
                   const void *caller);
