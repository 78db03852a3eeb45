#include "support.h"

#include "llvm/runtime/device.h"

struct device device;

struct guarded guarded_new(struct random *random, size_t bytes, size_t alignment, bool pinned) {
  struct guarded guarded = {.bytes = bytes + 3 * (size_t)GUARD, .pinned = pinned};
  if (pinned)
    mapwise_pinned_alloc((void **)&guarded.block, guarded.bytes, device.number);
  else
    guarded.block = malloc(guarded.bytes);
  guarded.expected_block = malloc(guarded.bytes);
  if (!guarded.block || !guarded.expected_block)
    abort();
  uint32_t seed = (uint32_t)random_below(random, UINT32_MAX);
  for (size_t i = 0; i < guarded.bytes; i++)
    guarded.expected_block[i] = (uint8_t)(((uint32_t)i + seed) * 0x9e3779b1U >> 24);
  memcpy(guarded.block, guarded.expected_block, guarded.bytes);
  size_t start = GUARD + random_below(random, GUARD / alignment) * alignment;
  guarded.data = guarded.block + start;
  guarded.expected = guarded.expected_block + start;
  return guarded;
}

bool guarded_finish(struct guarded *guarded) {
  bool same = memcmp(guarded->block, guarded->expected_block, guarded->bytes) == 0;
  if (guarded->pinned)
    mapwise_pinned_free(guarded->block);
  else
    free(guarded->block);
  free(guarded->expected_block);
  return same;
}

/* Usage: unit [PATTERN] */
int main(int argc, char **argv) {
  if (device_check(0) || device_open(device_default(), &device))
    return 2;
  print_message("device %d: %s\n", device.number, device.name);
  omp_set_default_device(device.number);
  cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
  int failed = run_copy_tests() + run_stream_tests() + run_failure_tests() + run_variant_tests();
  mapwise_release_buffers();
  return failed != 0;
}
