/* The part of a variable that something covered, over all executions of a directive. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Zero-initialised, it is empty. */
struct extent {
  int64_t first, end;
  /* The least that any one execution left untouched before and after, within what it mapped. */
  int64_t head, tail;
};

static inline bool extent_is_empty(struct extent extent) {
  return extent.end <= extent.first;
}

static inline int64_t extent_size(struct extent extent) {
  return extent_is_empty(extent) ? 0 : extent.end - extent.first;
}

static inline int64_t lesser(int64_t a, int64_t b) {
  return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline struct extent extent_union(struct extent a, struct extent b) {
  if (extent_is_empty(a) || extent_is_empty(b))
    return extent_is_empty(a) ? b : a;
  return (struct extent){lesser(a.first, b.first), greater(a.end, b.end), lesser(a.head, b.head),
                         lesser(a.tail, b.tail)};
}
