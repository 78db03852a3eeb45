#include "inside/audit/heap.h"

#include "inside/audit/arrays.h"
#include "inside/audit/buffers.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/host_accesses.h"
#include "inside/audit/kernels.h"
#include "inside/audit/lifetimes.h"
#include "inside/audit/objects.h"
#include "inside/core/interpose.h"
#include "inside/core/ledger_writer.h"
#include "inside/core/modules.h"
#include "inside/core/tracer_lock.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define CALLER call_stack_users_call(__builtin_return_address(0))

static bool watching;

struct allocator {
  typeof(free) *free;
  typeof(malloc) *malloc;
  typeof(calloc) *calloc;
  typeof(realloc) *realloc;
  typeof(aligned_alloc) *aligned_alloc;
  typeof(posix_memalign) *posix_memalign;
  typeof(memalign) *memalign;
  typeof(munmap) *munmap;
};

/* The first call, before there are threads, finds them all: the tracer uses them under its lock.
 * A look-up can itself free memory, which is then left as it is. */
static const struct allocator *original(void) {
  static struct allocator allocator;
  static bool searching;
  if (!allocator.free && !searching) {
    searching = true;
    allocator.malloc = ORIGINAL(malloc);
    allocator.calloc = ORIGINAL(calloc);
    allocator.realloc = ORIGINAL(realloc);
    allocator.aligned_alloc = ORIGINAL(aligned_alloc);
    allocator.posix_memalign = ORIGINAL(posix_memalign);
    allocator.memalign = ORIGINAL(memalign);
    allocator.munmap = ORIGINAL(munmap);
    allocator.free = ORIGINAL(free);
  }
  return &allocator;
}

void heap_start_watching(void) {
  heap_blocks_start();
  watching = true;
}

/* Kernels use the OpenMP runtime's memory for their tasks and reductions. */
static bool is_openmp_runtime(const void *caller) {
  static struct span code;
  struct module_place place;
  if (!span_size(code) && module_of((uintptr_t)caller, &place) &&
      (strstr(place.name, "/libomp.so") || strstr(place.name, "/libiomp5.so")))
    code = place.memory;
  return span_contains(code, span_of(caller, 1));
}

/* Nothing of the offload runtime's is ever mapped, and it allocates a lot. */
static bool is_runtimes_own(void) {
  return tracer_lock_is_mine() || (current_construct && !kernel.construct);
}

void *heap_allocated(void *memory, size_t bytes, const void *caller) {
  if (!memory || !watching || tracer_lock_is_mine())
    return memory;
  /* What is allocated while a kernel runs may be the kernel's. */
  bool is_devices = kernel.construct || is_openmp_runtime(caller);
  if (is_devices)
    shadow_change(span_of(memory, bytes), 0, DEVICE_OWN);
  if (is_devices || !is_runtimes_own())
    heap_block_add((struct heap_block){(uintptr_t)memory, bytes, call_stack_from(caller, 0),
                                       .is_devices = is_devices});
  return memory;
}

static void end_block(struct heap_block block, uintptr_t begin, const void *caller) {
  if (block.is_devices)
    shadow_change(span_of((void *)begin, block.size), DEVICE_OWN, 0);
  if (!(block.is_array || (!block.begin && *card_of(begin) && !is_runtimes_own())) ||
      !ledger_open())
    return;
  int saved = errno;
  tracer_lock();
  const struct live_array *array = array_at(begin);
  if (array && array->host.begin == begin)
    lifetime_ends(array->host, caller);
  else if (block.is_array)
    lifetime_ends(span_of((void *)begin, block.size), caller);
  tracer_unlock();
  errno = saved;
}

struct heap_block heap_block_taken(void *memory) {
  return memory && watching && !tracer_lock_is_mine() ? heap_block_remove((uintptr_t)memory)
                                                      : (struct heap_block){0};
}

void heap_block_moved(struct heap_block block, void *moved, size_t bytes, const void *caller) {
  if (block.is_array && moved) {
    tracer_lock();
    lifetime_moves(span_of((void *)block.begin, min_size(bytes, block.size)), (uintptr_t)moved);
    tracer_unlock();
  }
  end_block(block, block.begin, caller);
}

size_t heap_releasing(void *memory, const void *caller) {
  if (!memory || !watching || tracer_lock_is_mine())
    return 0;
  struct heap_block block = heap_block_remove((uintptr_t)memory);
  end_block(block, (uintptr_t)memory, caller);
  return block.size;
}

EXPORT void *malloc(size_t bytes) {
  void *memory = buffer_claim_memory(bytes);
  return memory ? memory : heap_allocated(original()->malloc(bytes), bytes, CALLER);
}

EXPORT void *calloc(size_t count, size_t size) {
  return heap_allocated(original()->calloc(count, size), count * size, CALLER);
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
  return heap_allocated(original()->aligned_alloc(alignment, bytes), bytes, CALLER);
}

EXPORT void *memalign(size_t alignment, size_t bytes) {
  return heap_allocated(original()->memalign(alignment, bytes), bytes, CALLER);
}

EXPORT int posix_memalign(void **memory, size_t alignment, size_t bytes) {
  int failure = original()->posix_memalign(memory, alignment, bytes);
  heap_allocated(failure ? NULL : *memory, bytes, CALLER);
  return failure;
}

/* An array always moves, as it may in any run. */
static void *move_array(struct heap_block block, size_t bytes, const void *caller) {
  void *moved = heap_allocated(original()->malloc(bytes), bytes, caller);
  if (!moved) {
    heap_block_add(block);
    return NULL;
  }
  memcpy(moved, (void *)block.begin, min_size(bytes, block.size));
  heap_block_moved(block, moved, bytes, caller);
  original()->free((void *)block.begin);
  return moved;
}

EXPORT void *realloc(void *memory, size_t bytes) {
  if (!memory || !watching || tracer_lock_is_mine())
    return heap_allocated(original()->realloc(memory, bytes), bytes, CALLER);
  struct heap_block block = heap_block_remove((uintptr_t)memory);
  if (block.is_array && bytes && ledger_open())
    return move_array(block, bytes, CALLER);
  end_block(block, (uintptr_t)memory, CALLER);
  return heap_allocated(original()->realloc(memory, bytes), bytes, CALLER);
}

EXPORT void free(void *memory) {
  if (watching && in_arena((uintptr_t)memory)) {
    if (hooked_module_at((uintptr_t)CALLER))
      host_frees_device_memory((uintptr_t)memory, CALLER);
    return;
  }
  if (!memory || !original()->free)
    return;
  heap_releasing(memory, CALLER);
  original()->free(memory);
}

EXPORT int munmap(void *memory, size_t bytes) {
  if (watching && shadow_any_page_marked(span_of(memory, bytes)) && ledger_open()) {
    tracer_lock();
    lifetime_ends(span_of(memory, bytes), CALLER);
    tracer_unlock();
  }
  return original()->munmap(memory, bytes);
}
