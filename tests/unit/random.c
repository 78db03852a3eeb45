#include "random.h"

#include "base/basics.h"

uint64_t random_below(struct random *random, uint64_t limit) {
  random->state = random->state * 6364136223846793005U + 1442695040888963407U;
  return (random->state >> 24) % limit;
}

size_t random_size(struct random *random, size_t largest) {
  size_t power = (size_t)1 << random_below(random, log2_up(largest) + 1);
  size_t size = random_below(random, 3) ? power + random_below(random, power)
                                        : power - 1 + random_below(random, 3);
  return min_size(size, largest);
}
