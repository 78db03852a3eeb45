/* Small things that every part uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define EXPORT __attribute__((visibility("default")))

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

static inline size_t min_size(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b) {
  return a > b ? a : b;
}

static inline size_t clamp_size(size_t value, size_t low, size_t high) {
  return min_size(max_size(value, low), high);
}

/* For sorting: negative, zero or positive. */
static inline int compare_counts(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static inline size_t divide_up(size_t value, size_t unit) {
  return value / unit + (value % unit != 0);
}

static inline size_t round_up(size_t value, size_t unit) {
  return divide_up(value, unit) * unit;
}

/* The exponent of the smallest power of two that is at least `value`. */
static inline unsigned log2_up(size_t value) {
  return value <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(value - 1);
}

/* Spreads the bits of an address over the upper half, for small hash tables. */
static inline uint64_t scramble(uint64_t bits) {
  return bits * 0x9e3779b97f4a7c15;
}

static inline uint64_t clock_nanoseconds(void) {
  struct timespec now;
  (void)clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline double clock_seconds(void) {
  return (double)clock_nanoseconds() * 1e-9;
}
