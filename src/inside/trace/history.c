#include "inside/trace/history.h"

#include "base/basics.h"

#include <stdlib.h>
#include <string.h>

enum { WAS_DOWNLOAD = 1 };

/* Beyond this the oldest copies are forgotten. A large copy weighs no more than a small one, since
 * its hashes are a fixed 0.2% of data that the program holds anyway. */
static const size_t most_weight = 12 * MIB;
enum { WEIGHED_BLOCKS = 32, BOOKKEEPING_BYTES = 64 };

/* What is left of a copy that later ones have not covered. */
struct memo {
  struct fingerprint print;
  struct placement placement;
  void *site;
  size_t weight;
  struct memo *older, *newer;
  uint64_t storage[];
};

static struct memo **recent_slot(struct history *history, uintptr_t begin) {
  return &history->recent[(scramble(begin) >> 32) % COUNT_OF(history->recent)];
}

static void unlink_memo(struct history *history, struct memo *memo) {
  *(memo->older ? &memo->older->newer : &history->oldest) = memo->newer;
  *(memo->newer ? &memo->newer->older : &history->newest) = memo->older;
}

static void link_as_newest(struct history *history, struct memo *memo) {
  memo->older = history->newest;
  memo->newer = NULL;
  *(history->newest ? &history->newest->newer : &history->oldest) = memo;
  history->newest = memo;
}

static void leave_recent(struct history *history, const struct memo *memo) {
  if (*recent_slot(history, memo->print.span.begin) == memo)
    *recent_slot(history, memo->print.span.begin) = NULL;
}

static void drop(struct history *history, struct memo *memo) {
  leave_recent(history, memo);
  span_set_remove(&history->records, &memo->print.span);
  unlink_memo(history, memo);
  history->weight -= memo->weight;
  free(memo);
}

/* Without memory it is simply not remembered. */
static struct memo *remember(struct history *history, struct fingerprint print,
                             struct placement placement, void *site) {
  size_t blocks = block_count(&print);
  struct memo *memo = malloc(sizeof *memo + blocks * sizeof(uint64_t));
  if (!memo)
    return NULL;
  *memo = (struct memo){{print.span, print.shift, memo->storage},
                        placement,
                        site,
                        sizeof *memo + BOOKKEEPING_BYTES +
                            min_size(blocks, WEIGHED_BLOCKS) * sizeof(uint64_t)};
  memcpy(memo->storage, print.hashes, blocks * sizeof(uint64_t));
  if (!span_set_add(&history->records, &memo->print.span)) {
    free(memo);
    return NULL;
  }
  link_as_newest(history, memo);
  history->weight += memo->weight;
  return memo;
}

static struct fingerprint part_of(const struct fingerprint *print, struct span part) {
  return (struct fingerprint){
      part, print->shift, print->hashes + (span_size(part) ? block_index(print, part.begin) : 0)};
}

/* Takes out every block that touches `span`. The larger remainder stays in place. */
static void cut_out(struct history *history, struct memo *memo, struct span span) {
  const struct fingerprint *print = &memo->print;
  struct span gone = span_overlap(span, print->span);
  struct span before = {print->span.begin, block_span(print, block_index(print, gone.begin)).begin};
  struct span after = {block_span(print, block_index(print, gone.end - 1)).end, print->span.end};
  bool keep_before = span_size(before) > span_size(after);
  struct fingerprint larger = part_of(print, keep_before ? before : after);
  struct fingerprint smaller = part_of(print, keep_before ? after : before);
  if (!span_size(larger.span)) {
    drop(history, memo);
    return;
  }
  leave_recent(history, memo);
  memo->print = larger;
  if (span_size(smaller.span))
    remember(history, smaller, memo->placement, memo->site);
}

void history_forget(struct history *history, struct span span) {
  for (struct memo *memo; (memo = span_set_find(&history->records, span));)
    cut_out(history, memo, span);
}

/* The same host data in a second device buffer is no repeat while the first one lives. */
static bool same_destination(const struct history *history, const struct memo *memo,
                             const struct copy *copy) {
  return memo->placement.distance == copy->placement.distance ||
         !history->is_allocated(memo->placement.allocation,
                                memo->print.span.begin + memo->placement.distance);
}

struct comparison {
  struct repeats repeats;
  uintptr_t settled; /* Everything below is counted as a repeat or as changed. */
};

static void changed_up_to(struct comparison *comparison, uintptr_t end) {
  struct span *changed = &comparison->repeats.changed;
  if (end > comparison->settled)
    *changed = (struct span){span_size(*changed) ? changed->begin : comparison->settled, end};
}

static void compare(const struct memo *memo, const struct copy *copy,
                    struct comparison *comparison) {
  const struct fingerprint *old = &memo->print, *new = &copy->print;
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
    repeats->site = memo->site;
    changed_up_to(comparison, block.begin);
    comparison->settled = block.end;
  }
}

struct repeats history_add(struct history *history, const struct copy *copy) {
  struct span span = copy->print.span;
  struct comparison comparison = {.settled = span.begin};
  struct memo **recent = recent_slot(history, span.begin), *memo = *recent;
  if (!memo || !span_equals(memo->print.span, span))
    memo = span_set_find(&history->records, span);

  if (memo && span_equals(memo->print.span, span) && memo->print.shift == copy->print.shift) {
    /* The usual case, the same range again, leaves the set as it is. */
    if (same_destination(history, memo, copy))
      compare(memo, copy, &comparison);
    memo->placement = copy->placement;
    memo->site = copy->site;
    unlink_memo(history, memo);
    link_as_newest(history, memo);
  } else {
    while ((memo = span_set_first(&history->records, span))) {
      if (same_destination(history, memo, copy))
        compare(memo, copy, &comparison);
      cut_out(history, memo, span);
    }
    memo = remember(history, copy->print, copy->placement, copy->site);
  }
  changed_up_to(&comparison, span.end);

  *recent = memo;
  for (size_t i = 0, blocks = memo ? block_count(&memo->print) : 0; i < blocks; i++)
    memo->print.hashes[i] = copy->print.hashes[i] | (copy->is_download ? WAS_DOWNLOAD : 0);
  while (history->oldest && history->weight > most_weight)
    drop(history, history->oldest);
  return comparison.repeats;
}
