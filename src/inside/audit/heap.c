#include "inside/audit/heap.h"

#include "inside/audit/coherence.h"
#include "inside/audit/kernels.h"
#include "inside/audit/shadow.h"
#include "inside/core/interpose.h"
#include "inside/core/modules.h"
#include "inside/core/tracer_lock.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The OpenMP runtime's code. Kernels use its memory for their tasks and reductions. */
static struct span runtime_code;

/* free() is called under any lock, the loader's among them, so it never waits for the tracer's.
 * The block waits here instead, where nothing can reuse it before it is forgotten. */
static struct waiting_block {
  struct waiting_block *next;
} *_Atomic waiting;

struct allocator {
  typeof(free) *free;
  typeof(malloc) *malloc;
  typeof(calloc) *calloc;
  typeof(aligned_alloc) *aligned_alloc;
  typeof(realloc) *realloc;
  typeof(munmap) *munmap;
};

/* The first call, before there are threads, finds them all: the tracer uses them under its lock,
 * and a look-up can itself free memory. */
static const struct allocator *original(void) {
  static struct allocator allocator;
  if (!allocator.free)
    allocator = (struct allocator){ORIGINAL(free),          ORIGINAL(malloc),  ORIGINAL(calloc),
                                   ORIGINAL(aligned_alloc), ORIGINAL(realloc), ORIGINAL(munmap)};
  return &allocator;
}

void heap_watch_runtime(void) {
  struct module_place place;
  if (module_of((uintptr_t)dlsym(RTLD_DEFAULT, "__kmpc_fork_call"), &place))
    runtime_code = place.memory;
}

/* What is allocated while a kernel runs may be the kernel's. */
static void *allocated(void *memory, size_t bytes, const void *caller) {
  if (memory && (kernels_running || span_contains(runtime_code, span_of(caller, 1))) &&
      !tracer_lock_is_mine()) {
    shadow_mark_pages(span_of(memory, bytes));
    shadow_change(span_of(memory, bytes), 0, DEVICE_OWN);
  }
  return memory;
}

static struct span block_at(void *memory) {
  return span_of(memory, malloc_usable_size(memory));
}

static bool may_be_known(struct span span) {
  return !tracer_lock_is_mine() && shadow_any_page_marked(span);
}

void heap_catch_up(void) {
  struct waiting_block *block = waiting ? atomic_exchange(&waiting, NULL) : NULL;
  for (struct waiting_block *next; block; block = next) {
    next = block->next;
    coherence_forget(block_at(block));
    original()->free(block);
  }
}

static void free_later(struct waiting_block *block) {
  block->next = waiting;
  while (!atomic_compare_exchange_weak(&waiting, &block->next, block)) {
  }
}

static bool try_to_forget(void *memory) {
  if (!memory || !subscriber || !may_be_known(block_at(memory)))
    return true;
  tracer_lock();
  coherence_forget(block_at(memory));
  heap_catch_up();
  tracer_unlock();
  return true;
}

EXPORT void *malloc(size_t bytes) {
  void *memory = mirror_claim_memory(bytes);
  return memory ? memory : allocated(original()->malloc(bytes), bytes, __builtin_return_address(0));
}

EXPORT void *calloc(size_t count, size_t size) {
  return allocated(original()->calloc(count, size), count * size, __builtin_return_address(0));
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
  return allocated(original()->aligned_alloc(alignment, bytes), bytes, __builtin_return_address(0));
}

/* As realloc(), but the old block is left to wait. */
static void *move_away(void *memory, size_t bytes) {
  void *moved = bytes ? original()->malloc(bytes) : NULL;
  if (moved)
    memcpy(moved, memory, min_size(bytes, malloc_usable_size(memory)));
  if (moved || !bytes)
    free_later(memory);
  return moved;
}

EXPORT void *realloc(void *memory, size_t bytes) {
  void *resized =
      try_to_forget(memory) ? original()->realloc(memory, bytes) : move_away(memory, bytes);
  return allocated(resized, bytes, __builtin_return_address(0));
}

EXPORT void free(void *memory) {
  if (!memory || (subscriber && in_arena((uintptr_t)memory)))
    return;
  if (try_to_forget(memory))
    original()->free(memory);
  else
    free_later(memory);
}

/* This cannot be put off, because the caller may map something else at the same address. */
EXPORT int munmap(void *memory, size_t bytes) {
  if (subscriber && may_be_known(span_of(memory, bytes))) {
    tracer_lock();
    coherence_forget(span_of(memory, bytes));
    tracer_unlock();
  }
  return original()->munmap(memory, bytes);
}
