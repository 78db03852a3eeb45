/* Compares what a copy carries with what crossed the link before. */
#pragma once

#include "inside/trace/history.h"
#include "inside/trace/mappings.h"

enum { INLINE_HASHES = 40, SAMPLES = 3, SAMPLE_BYTES = 16 };

/* It must not move while it is in use. */
struct contents {
  struct fingerprint print;
  const char *source;
  bool hashing;
  bool *device_had;
  struct span written; /* By kernels, where an audit knows that. */
  char host_before[SAMPLES][SAMPLE_BYTES];
  uint64_t inline_hashes[INLINE_HASHES];
};

/* Before the copy. `resident` says that the device memory was in use before this construct. */
void contents_begin(struct contents *contents, const struct event *event, bool resident);

/* Once the data has arrived. */
void contents_hash(struct contents *contents);

/* Records any waste for `site`, and returns its bytes. Needs the lock. */
size_t contents_judge(struct contents *contents, const struct event *event,
                      const struct mapping *mapping, struct site_record *site, uint64_t ticks);

/* In place of contents_judge(), where the data may not have arrived. */
void contents_discard(struct contents *contents);

/* For a copy that is not compared. Needs the lock. */
void contents_unknown(const struct event *event);
