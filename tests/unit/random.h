#pragma once

#include <stddef.h>
#include <stdint.h>

/* A seeded generator, so that a failure repeats. */
struct random {
  uint64_t state;
};

uint64_t random_below(struct random *random, uint64_t limit);

/* Spread evenly over the orders of magnitude, and often next to a power of two. */
size_t random_size(struct random *random, size_t largest);
