#include "library/pinned.h"

#include "base/span.h"
#include "llvm/runtime/device.h"
#include "llvm/runtime/recorder.h"

#include <mapwise/pinned.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

struct pinned_block {
  struct span span;
  int device;
};

static struct span_set blocks;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void block_free(struct pinned_block *block) {
  if (block->span.begin)
    llvm_omp_target_free_host((void *)block->span.begin, block->device);
  free(block);
}

static mapwise_status allocate(void **memory, size_t bytes, int device) {
  /* Pinning touches every page, so asking for too much would end in the kernel's OOM killer. */
  if (bytes / (size_t)sysconf(_SC_PAGESIZE) > (size_t)sysconf(_SC_PHYS_PAGES))
    return MAPWISE_NO_PINNED_MEMORY;
  struct pinned_block *block = malloc(sizeof *block);
  if (!block)
    return MAPWISE_NO_HOST_MEMORY;
  *block = (struct pinned_block){span_of(llvm_omp_target_alloc_host(bytes, device), bytes), device};

  pthread_mutex_lock(&lock);
  bool added = block->span.begin && span_set_add(&blocks, &block->span);
  pthread_mutex_unlock(&lock);
  if (!added) {
    block_free(block);
    return MAPWISE_NO_PINNED_MEMORY;
  }
  *memory = (void *)block->span.begin;
  return MAPWISE_OK;
}

mapwise_status mapwise_pinned_alloc(void **memory, size_t bytes, int device) {
  if (!memory)
    return MAPWISE_INVALID_ARGUMENT;
  *memory = NULL;
  mapwise_status status = device_check(device);
  if (status || bytes == 0)
    return status;
  active_recorder()->enter_library(THIS_CALL);
  status = allocate(memory, bytes, device);
  active_recorder()->leave_library();
  return status;
}

mapwise_status mapwise_pinned_free(void *memory) {
  if (!memory)
    return MAPWISE_OK;
  pthread_mutex_lock(&lock);
  struct pinned_block *block = span_set_find(&blocks, span_of(memory, 1));
  bool known = block && block->span.begin == (uintptr_t)memory;
  if (known)
    span_set_remove(&blocks, &block->span);
  pthread_mutex_unlock(&lock);
  if (!known)
    return MAPWISE_INVALID_ARGUMENT;
  block_free(block);
  return MAPWISE_OK;
}

bool is_pinned(const void *memory, size_t bytes) {
  pthread_mutex_lock(&lock);
  const struct pinned_block *block = span_set_find(&blocks, span_of(memory, bytes));
  bool inside = block && span_contains(block->span, span_of(memory, bytes));
  pthread_mutex_unlock(&lock);
  return inside;
}
