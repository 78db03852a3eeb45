#include "inside/trace/contents.h"

#include "inside/core/ledger_writer.h"
#include "inside/core/memory.h"
#include "inside/trace/hashers.h"

#include <stdlib.h>
#include <string.h>

/* A few flags or counters that the host polls are needed even when they have not changed. */
enum { LARGEST_POLLED = 64 };

static struct history histories[MAX_DEVICES];

static const char *sample_at(struct span span, size_t index) {
  return (const char *)span.begin + (span_size(span) - SAMPLE_BYTES) / (SAMPLES - 1) * index;
}

/* A kernel may have changed the device's copy since it was sent. The host device's can be read. */
static bool *compare_with_device(const struct fingerprint *print, const char *device_memory) {
  bool *same = malloc(block_count(print));
  for (size_t i = 0; same && i < block_count(print); i++) {
    struct span block = block_span(print, i);
    same[i] = !memcmp((void *)block.begin, device_memory + (block.begin - print->span.begin),
                      span_size(block));
  }
  return same;
}

void contents_begin(struct contents *contents, const struct event *event, bool resident) {
  struct fingerprint *print = &contents->print;
  *print = fingerprint_of(span_of(event->host, event->bytes));
  print->hashes = block_count(print) <= INLINE_HASHES
                      ? contents->inline_hashes
                      : reallocate(NULL, block_count(print) * sizeof(uint64_t));
  bool up = event->kind == EVENT_UPLOAD, readable = recorder_is_host_device(event->device);
  contents->source = up || !readable ? event->host : event->device_memory;
  contents->hashing = (up || readable) && hashers_start(print, contents->source);
  contents->device_had =
      up && readable && resident ? compare_with_device(print, event->device_memory) : NULL;
  for (size_t i = 0; i < SAMPLES && !up; i++)
    memcpy(contents->host_before[i], sample_at(print->span, i), SAMPLE_BYTES);
}

void contents_hash(struct contents *contents) {
  hashers_finish(&contents->print, contents->source, contents->hashing);
}

void contents_discard(struct contents *contents) {
  if (contents->print.hashes != contents->inline_hashes)
    free(contents->print.hashes);
  free(contents->device_had);
}

/* The host may have overwritten its copy since the last transfer, and then needs the data again. */
static bool host_had(const struct contents *contents, struct span changed) {
  for (size_t i = 0; i < SAMPLES; i++) {
    const char *sample = sample_at(contents->print.span, i);
    if (!span_size(span_overlap(span_of(sample, SAMPLE_BYTES), changed)) &&
        memcmp(contents->host_before[i], sample, SAMPLE_BYTES) != 0)
      return false;
  }
  return true;
}

/* An upload is waste if most of it is old. A kernel's changes cannot be known in advance, so a
 * download is waste only as far as a narrower range would have done, and only if that is most. */
static size_t wasted_bytes(const struct contents *contents, const struct repeats *repeats,
                           bool up) {
  size_t bytes = span_size(contents->print.span);
  if (up)
    return 2 * (repeats->uploaded + repeats->downloaded) > bytes
               ? repeats->uploaded + repeats->downloaded
               : 0;
  size_t unchanged = bytes - span_size(span_hull(repeats->changed, contents->written));
  return bytes > LARGEST_POLLED && unchanged >= bytes - bytes / 4 &&
                 host_had(contents, repeats->changed)
             ? unchanged
             : 0;
}

size_t contents_judge(struct contents *contents, const struct event *event,
                      const struct mapping *mapping, struct site_record *site, uint64_t ticks) {
  bool up = event->kind == EVENT_UPLOAD;
  struct history *history = &histories[event->device];
  history->is_allocated = mapping_lives;
  struct copy copy = {
      contents->print,
      !up,
      {mapping ? mapping->serial : 0, (uintptr_t)event->device_memory - (uintptr_t)event->host},
      site,
      contents->device_had};
  struct repeats repeats = history_add(history, &copy);
  size_t wasted = wasted_bytes(contents, &repeats, up);
  if (wasted) {
    enum waste_kind kind = !up                                     ? FETCHED_AGAIN
                           : repeats.downloaded > repeats.uploaded ? SENT_BACK
                                                                   : SENT_AGAIN;
    cost_add(&site->totals.waste[kind], wasted,
             (uint64_t)((double)ticks * (double)wasted / (double)event->bytes));
    site->waste_partner[kind] = ledger_reference(repeats.site);
  }
  contents_discard(contents);
  return wasted;
}

void contents_unknown(const struct event *event) {
  history_forget(&histories[event->device], span_of(event->host, event->bytes));
}
