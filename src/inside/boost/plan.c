/* The figures are from H100 and H200 machines on PCIe 5 with 16 cores. */
#include "inside/boost/plan.h"

#include "base/basics.h"
#include "inside/boost/ring.h"
#include "inside/boost/workers.h"

enum { MANY_THREADS = 8 };
static const size_t small_copy = 64 * KIB;
static const size_t bytes_per_thread = 32 * KIB;
static const size_t smallest_chunk = 512 * KIB;
static const size_t larger_than_cache = 2 * MIB;
static const size_t larger_than_ring = 32 * MIB;

/* The driver sends a small upload along with its commands, and needs no wait for it. A large copy
 * gains nothing without a second core. */
bool staging_pays(bool upload, size_t bytes) {
  return bytes <= small_copy ? !upload && bytes > 0 : workers_available() > 1;
}

/* Writing past the cache takes the least processor time. With cores to spare, the limits are the
 * memory's bandwidth and the device's access to the slots, so these should be in the shared cache.
 * A long upload pushes them there by itself. */
static void plan_cache_use(struct staging_plan *plan, size_t bytes) {
  bool large = bytes >= larger_than_cache, long_copy = bytes >= larger_than_ring;
  bool spare_cores = large && plan->threads >= MANY_THREADS && !workers_compete_for_cores();
  plan->cache[GATHER] = (struct cache_use){!spare_cores, spare_cores && !long_copy};
  plan->cache[SCATTER] = (struct cache_use){large, spare_cores};
}

struct staging_plan plan_staging(size_t bytes, size_t slot_bytes) {
  size_t chunks =
      divide_up(bytes, min_size(max_size(bytes / RING_SLOTS, smallest_chunk), slot_bytes));
  size_t chunk = round_up(divide_up(bytes, chunks), 4 * KIB);
  struct staging_plan plan = {
      .chunk = chunk,
      .slots = min_size(divide_up(bytes, chunk), RING_SLOTS),
      /* All threads share the first and the last chunk, which nothing overlaps. */
      .piece_bytes = clamp_size(chunk / 32, 16 * KIB, 64 * KIB),
      .threads = bytes <= small_copy ? 1 : min_size(bytes / bytes_per_thread, workers_available()),
      .link_threads = 1};
  plan_cache_use(&plan, bytes);
  return plan;
}
