/* Logs every copy and kernel, when the user asked for a timeline. Needs the lock. */
#pragma once

#include "ledger/ledger.h"
#include "llvm/runtime/recorder.h"

void timeline_add(const struct site_record *site, const struct event *event, uint64_t start,
                  uint64_t ticks);
