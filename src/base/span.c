#include "base/span.h"

#include <search.h>

/* Overlapping spans compare equal, which orders a set whose members are apart. */
static int compare(const void *left, const void *right) {
  const struct span *a = left, *b = right;
  return a->end <= b->begin ? -1 : a->begin >= b->end;
}

bool span_set_add(struct span_set *set, struct span *span) {
  struct span **member = (struct span **)tsearch(span, &set->root, compare);
  return member && *member == span;
}

void span_set_remove(struct span_set *set, const struct span *span) {
  tdelete(span, &set->root, compare);
}

void *span_set_find(const struct span_set *set, struct span span) {
  void **member = span.begin < span.end ? (void **)tfind(&span, &set->root, compare) : NULL;
  return member ? *member : NULL;
}

void *span_set_first(const struct span_set *set, struct span span) {
  struct span *first = NULL;
  for (struct span *lower; (lower = span_set_find(set, span)); span.end = lower->begin)
    first = lower;
  return first;
}
