/* Address ranges, and ordered sets of ranges that do not overlap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct span {
  uintptr_t begin, end;
};

static inline struct span span_of(const void *begin, size_t bytes) {
  return (struct span){(uintptr_t)begin, (uintptr_t)begin + bytes};
}

static inline struct span span_at(uintptr_t address) {
  return (struct span){address, address + 1};
}

static inline size_t span_size(struct span span) {
  return span.end - span.begin;
}

static inline bool span_equals(struct span a, struct span b) {
  return a.begin == b.begin && a.end == b.end;
}

static inline bool span_contains(struct span outer, struct span inner) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}

/* What two spans share; its size is 0 if they are apart. */
static inline struct span span_overlap(struct span a, struct span b) {
  uintptr_t begin = a.begin > b.begin ? a.begin : b.begin, end = a.end < b.end ? a.end : b.end;
  return (struct span){begin, end > begin ? end : begin};
}

/* The smallest span around both; an empty one counts for nothing. */
static inline struct span span_hull(struct span a, struct span b) {
  if (!span_size(a) || !span_size(b))
    return span_size(a) ? a : b;
  return (struct span){a.begin < b.begin ? a.begin : b.begin, a.end > b.end ? a.end : b.end};
}

static inline struct span span_shifted(struct span span, uintptr_t distance) {
  return (struct span){span.begin + distance, span.end + distance};
}

/* The set points at spans that its user owns, usually as the first member of a larger struct.
 * A span may shrink while it is in the set. Zero-initialised, the set is empty. */
struct span_set {
  void *root;
};

/* False if the span overlaps a member, or if memory ran out. */
bool span_set_add(struct span_set *set, struct span *span);
void span_set_remove(struct span_set *set, const struct span *span);

/* Any one member that overlaps `span`, or NULL. */
void *span_set_find(const struct span_set *set, struct span span);

/* The lowest member that overlaps `span`, or NULL. */
void *span_set_first(const struct span_set *set, struct span span);
