#include "inside/boost/ring.h"

#include "base/basics.h"
#include "inside/boost/counts.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_RINGS = 8 };

static const size_t huge_page = 2 * MIB;
/* Staging a copy saves about as much time as the driver takes for its bytes and this many more. */
static const size_t saving_per_copy = 256 * KIB;
/* Pinning a byte takes about as long as this many take the driver to copy. */
enum { PINNING_COST = 2 };

/* Small copies get small rings, which are soon repaid. */
static struct ring_class {
  size_t slot_bytes, largest_copy;
  atomic_size_t count, missed_saving;
  struct pinned_ring rings[MOST_RINGS];
} classes[] = {{128 * KIB, 128 * KIB}, {512 * KIB, 4 * MIB}, {4 * MIB, SIZE_MAX}};

static atomic_bool cannot_pin;

CUresult ring_mark_pending(struct pinned_ring *ring, size_t slot) {
  ring->pending[slot] = cuda.cuEventRecord(ring->events[slot], ring->stream) == CUDA_SUCCESS;
  return ring->pending[slot] ? CUDA_SUCCESS : cuda.cuStreamSynchronize(ring->stream);
}

CUresult ring_query(struct pinned_ring *ring, size_t slot) {
  CUresult result = ring->pending[slot] ? cuda.cuEventQuery(ring->events[slot]) : CUDA_SUCCESS;
  ring->pending[slot] = result != CUDA_SUCCESS;
  return result;
}

/* A copy may wait for earlier work in its own stream, but never for another stream's. */
static bool can_serve(struct pinned_ring *ring, CUstream stream) {
  for (size_t slot = 0; slot < RING_SLOTS && ring->stream != stream; slot++)
    if (ring_query(ring, slot) != CUDA_SUCCESS)
      return false;
  return true;
}

/* Such a device reads pageable memory directly, and staging would only add a copy. */
static bool device_shares_memory(void) {
  CUdevice device;
  int integrated = 0, same_page_tables = 0;
  return cuda.cuCtxGetDevice(&device) ||
         cuda.cuDeviceGetAttribute(&integrated, CU_DEVICE_ATTRIBUTE_INTEGRATED, device) ||
         cuda.cuDeviceGetAttribute(&same_page_tables,
                                   CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES,
                                   device) ||
         integrated || same_page_tables;
}

/* Huge pages are much quicker to pin than the driver's own memory. */
static char *pin(size_t bytes) {
  char *mapping =
      mmap(NULL, bytes + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    return NULL;
  char *memory = (char *)round_up((uintptr_t)mapping, huge_page);
  madvise(memory, bytes, MADV_HUGEPAGE);
  /* After a fork, a write would move the parent to a page that the device does not know. */
  if (madvise(memory, bytes, MADV_DONTFORK) == 0 &&
      cuda.cuMemHostRegister_v2(memory, bytes, 0) == CUDA_SUCCESS)
    return memory;
  munmap(mapping, bytes + huge_page);
  return NULL;
}

static bool create(struct pinned_ring *ring) {
  if (device_shares_memory())
    return false;
  size_t events = 0;
  while (events < RING_SLOTS &&
         cuda.cuEventCreate(&ring->events[events], CU_EVENT_DISABLE_TIMING) == CUDA_SUCCESS)
    events++;
  ring->memory = events == RING_SLOTS ? pin(RING_SLOTS * ring->slot_bytes) : NULL;
  while (!ring->memory && events > 0)
    cuda.cuEventDestroy_v2(ring->events[--events]);
  return ring->memory;
}

/* Pins only once the copies that found no ring have lost as much time as pinning takes. */
static struct pinned_ring *add_ring(struct ring_class *class, size_t bytes,
                                    unsigned long long context_id) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  size_t ring_bytes = RING_SLOTS * class->slot_bytes;
  if ((class->missed_saving += bytes + saving_per_copy) < PINNING_COST * ring_bytes ||
      pthread_mutex_trylock(&lock) != 0)
    return NULL;
  struct pinned_ring *ring = class->count < MOST_RINGS ? &class->rings[class->count] : NULL;
  if (ring) {
    *ring = (struct pinned_ring){.taken = true, context_id, .slot_bytes = class->slot_bytes};
    if (create(ring)) {
      class->count++;
      COUNT(pinned_bytes, ring_bytes);
    } else {
      cannot_pin = true;
      ring = NULL;
    }
  }
  class->missed_saving = 0;
  pthread_mutex_unlock(&lock);
  return ring;
}

static struct pinned_ring *take_free_ring(struct ring_class *class, unsigned long long context_id,
                                          CUstream stream) {
  for (size_t i = 0; i < class->count; i++) {
    struct pinned_ring *ring = &class->rings[i];
    if (ring->context_id != context_id || atomic_exchange(&ring->taken, true))
      continue;
    if (can_serve(ring, stream))
      return ring;
    ring_give_back(ring);
  }
  return NULL;
}

struct pinned_ring *ring_take(size_t bytes, CUstream stream) {
  /* Unlike its handle, the number is never that of a context which has been destroyed. */
  unsigned long long context_id;
  if (cuda.cuCtxGetId(NULL, &context_id) != CUDA_SUCCESS)
    return NULL;
  struct ring_class *class = classes;
  while (bytes > class->largest_copy)
    class ++;
  struct pinned_ring *ring = take_free_ring(class, context_id, stream);
  if (!ring && !cannot_pin)
    ring = add_ring(class, bytes, context_id);
  if (ring)
    ring->stream = stream;
  return ring;
}

void ring_give_back(struct pinned_ring *ring) {
  ring->taken = false;
}
