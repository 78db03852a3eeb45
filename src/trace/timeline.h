/* Logs every copy and kernel, when the user asked for a timeline. Needs the lock. */
#pragma once

#include "meter/recorder.h"
#include "trace/ledger.h"

void timeline_add(const struct site *site, const struct event *event, uint64_t start,
                  uint64_t ticks);
