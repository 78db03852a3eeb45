/* Four elements at a time. A GPU needs 16-byte accesses to reach its memory bandwidth.
 *
 * Loads and stores work on elements `i` to `i + 3` of an array of `n`, at any alignment, and leave
 * out what lies past the end. */
#pragma once

#include "workloads/workload.h"

typedef word quad __attribute__((vector_size(16), may_alias));
typedef float float_quad __attribute__((vector_size(16)));
typedef word any_word __attribute__((may_alias));

static inline bool quad_is_whole(const any_word *array, size_t i, size_t n) {
  return i + 4 <= n && (uintptr_t)(array + i) % sizeof(quad) == 0;
}

static inline quad load(const void *array, size_t i, size_t n) {
  const any_word *words = array;
  if (quad_is_whole(words, i, n))
    return *(const quad *)(words + i);
  return (quad){words[i], i + 1 < n ? words[i + 1] : 0, i + 2 < n ? words[i + 2] : 0,
                i + 3 < n ? words[i + 3] : 0};
}

static inline void store(void *array, size_t i, size_t n, quad value) {
  any_word *words = array;
  if (quad_is_whole(words, i, n)) {
    *(quad *)(words + i) = value;
    return;
  }
  for (size_t k = 0; k < 4; k++)
    if (i + k < n)
      words[i + k] = value[k];
}

static inline float_quad load_floats(const float *array, size_t i, size_t n) {
  return (float_quad)load(array, i, n);
}

static inline void store_floats(float *array, size_t i, size_t n, float_quad value) {
  store(array, i, n, (quad)value);
}
