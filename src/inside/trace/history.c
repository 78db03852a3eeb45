#include "inside/trace/history.h"

#include "base/basics.h"

#include <stdlib.h>
#include <string.h>

enum { WAS_DOWNLOAD = 1 };

/* Beyond this the oldest copies are forgotten. A large copy weighs no more than a small one, since
 * its hashes are a fixed 0.2% of data that the program holds anyway. */
static const size_t most_weight = 12 * MIB;
enum { WEIGHED_BLOCKS = 32, OVERHEAD_BYTES = 64 };

/* What is left of a copy that later ones have not covered. */
struct past_copy {
  struct fingerprint print;
  struct placement placement;
  void *site;
  size_t weight;
  struct past_copy *older, *newer;
  uint64_t storage[];
};

static struct past_copy **recent_slot(struct history *history, uintptr_t begin) {
  return &history->recent[(scramble(begin) >> 32) % COUNT_OF(history->recent)];
}

static void unlink_copy(struct history *history, struct past_copy *past) {
  *(past->older ? &past->older->newer : &history->oldest) = past->newer;
  *(past->newer ? &past->newer->older : &history->newest) = past->older;
}

static void link_as_newest(struct history *history, struct past_copy *past) {
  past->older = history->newest;
  past->newer = NULL;
  *(history->newest ? &history->newest->newer : &history->oldest) = past;
  history->newest = past;
}

static void leave_recent(struct history *history, const struct past_copy *past) {
  if (*recent_slot(history, past->print.span.begin) == past)
    *recent_slot(history, past->print.span.begin) = NULL;
}

static void drop(struct history *history, struct past_copy *past) {
  leave_recent(history, past);
  span_set_remove(&history->records, &past->print.span);
  unlink_copy(history, past);
  history->weight -= past->weight;
  free(past);
}

/* Without memory it is simply not remembered. */
static struct past_copy *remember(struct history *history, struct fingerprint print,
                                  struct placement placement, void *site) {
  size_t blocks = block_count(&print);
  struct past_copy *past = malloc(sizeof *past + blocks * sizeof(uint64_t));
  if (!past)
    return NULL;
  *past = (struct past_copy){{print.span, print.shift, past->storage},
                             placement,
                             site,
                             sizeof *past + OVERHEAD_BYTES +
                                 min_size(blocks, WEIGHED_BLOCKS) * sizeof(uint64_t)};
  memcpy(past->storage, print.hashes, blocks * sizeof(uint64_t));
  if (!span_set_add(&history->records, &past->print.span)) {
    free(past);
    return NULL;
  }
  link_as_newest(history, past);
  history->weight += past->weight;
  return past;
}

static struct fingerprint part_of(const struct fingerprint *print, struct span part) {
  return (struct fingerprint){
      part, print->shift, print->hashes + (span_size(part) ? block_index(print, part.begin) : 0)};
}

/* Takes out every block that touches `span`. The larger remainder stays in place. */
static void cut_out(struct history *history, struct past_copy *past, struct span span) {
  const struct fingerprint *print = &past->print;
  struct span gone = span_overlap(span, print->span);
  struct span before = {print->span.begin, block_span(print, block_index(print, gone.begin)).begin};
  struct span after = {block_span(print, block_index(print, gone.end - 1)).end, print->span.end};
  bool keep_before = span_size(before) > span_size(after);
  struct fingerprint larger = part_of(print, keep_before ? before : after);
  struct fingerprint smaller = part_of(print, keep_before ? after : before);
  if (!span_size(larger.span)) {
    drop(history, past);
    return;
  }
  leave_recent(history, past);
  past->print = larger;
  if (span_size(smaller.span))
    remember(history, smaller, past->placement, past->site);
}

void history_forget(struct history *history, struct span span) {
  for (struct past_copy *past; (past = span_set_find(&history->records, span));)
    cut_out(history, past, span);
}

/* The same host data in a second device buffer is no repeat while the first one lives. */
static bool same_destination(const struct history *history, const struct past_copy *past,
                             const struct copy *copy) {
  return past->placement.distance == copy->placement.distance ||
         !history->is_allocated(past->placement.allocation,
                                past->print.span.begin + past->placement.distance);
}

struct copy_comparison {
  struct repeats repeats;
  uintptr_t settled; /* Everything below is counted as a repeat or as changed. */
};

static void changed_up_to(struct copy_comparison *comparison, uintptr_t end) {
  struct span *changed = &comparison->repeats.changed;
  if (end > comparison->settled)
    *changed = (struct span){span_size(*changed) ? changed->begin : comparison->settled, end};
}

static void compare(const struct past_copy *past, const struct copy *copy,
                    struct copy_comparison *comparison) {
  const struct fingerprint *old = &past->print, *new = &copy->print;
  struct span shared = span_overlap(old->span, new->span);
  for (size_t i = block_index(old, shared.begin); i <= block_index(old, shared.end - 1); i++) {
    struct span block = block_span(old, i);
    if (!span_contains(shared, block))
      continue;
    size_t own = block_index(new, block.begin);
    uint64_t hash = span_equals(block, block_span(new, own))
                        ? new->hashes[own]
                        : hash_bytes((const char *)block.begin, span_size(block));
    if (hash != (old->hashes[i] & ~(uint64_t)HASH_MARKS) ||
        (copy->device_had && !copy->device_had[own]))
      continue;
    struct repeats *repeats = &comparison->repeats;
    *(old->hashes[i] & WAS_DOWNLOAD ? &repeats->downloaded : &repeats->uploaded) +=
        span_size(block);
    repeats->site = past->site;
    changed_up_to(comparison, block.begin);
    comparison->settled = block.end;
  }
}

struct repeats history_add(struct history *history, const struct copy *copy) {
  struct span span = copy->print.span;
  struct copy_comparison comparison = {.settled = span.begin};
  struct past_copy **recent = recent_slot(history, span.begin), *past = *recent;
  if (!past || !span_equals(past->print.span, span))
    past = span_set_find(&history->records, span);

  if (past && span_equals(past->print.span, span) && past->print.shift == copy->print.shift) {
    /* The usual case, the same range again, leaves the set as it is. */
    if (same_destination(history, past, copy))
      compare(past, copy, &comparison);
    past->placement = copy->placement;
    past->site = copy->site;
    unlink_copy(history, past);
    link_as_newest(history, past);
  } else {
    while ((past = span_set_first(&history->records, span))) {
      if (same_destination(history, past, copy))
        compare(past, copy, &comparison);
      cut_out(history, past, span);
    }
    past = remember(history, copy->print, copy->placement, copy->site);
  }
  changed_up_to(&comparison, span.end);

  *recent = past;
  for (size_t i = 0, blocks = past ? block_count(&past->print) : 0; i < blocks; i++)
    past->print.hashes[i] = copy->print.hashes[i] | (copy->is_download ? WAS_DOWNLOAD : 0);
  while (history->oldest && history->weight > most_weight)
    drop(history, history->oldest);
  return comparison.repeats;
}
