#include "audit/heap.h"

#include "audit/coherence.h"
#include "audit/kernels.h"
#include "audit/shadow.h"
#include "trace/books.h"
#include "trace/interpose.h"
#include "trace/modules.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The OpenMP runtime's code. Kernels use its memory for their tasks and reductions. */
static struct span runtime_code;

void heap_watch_runtime(void) {
  struct module_place place;
  if (module_of((uintptr_t)dlsym(RTLD_DEFAULT, "__kmpc_fork_call"), &place))
    runtime_code = place.segment;
}

/* What is allocated while a kernel runs may be the kernel's. */
static void *allocated(void *memory, size_t bytes, const void *caller) {
  if (memory && (kernels_running || span_contains(runtime_code, span_of(caller, 1))) &&
      !books_held()) {
    shadow_mark_pages(span_of(memory, bytes));
    shadow_change(span_of(memory, bytes), 0, DEVICE_OWN);
  }
  return memory;
}

static void forget(struct span span) {
  if (books_held() || !shadow_any_page_marked(span))
    return;
  books_lock();
  coherence_forget(span);
  books_unlock();
}

static void freeing(void *memory) {
  if (memory && watcher)
    forget(span_of(memory, malloc_usable_size(memory)));
}

static typeof(free) *original_free(void) {
  return ORIGINAL(free);
}

EXPORT void *malloc(size_t bytes) {
  /* The look-up can itself free memory, so it must be over before there is any. */
  original_free();
  void *memory = mirror_claim_memory(bytes);
  return memory ? memory : allocated(ORIGINAL(malloc)(bytes), bytes, __builtin_return_address(0));
}

EXPORT void *calloc(size_t count, size_t size) {
  return allocated(ORIGINAL(calloc)(count, size), count * size, __builtin_return_address(0));
}

EXPORT void *aligned_alloc(size_t alignment, size_t bytes) {
  return allocated(ORIGINAL(aligned_alloc)(alignment, bytes), bytes, __builtin_return_address(0));
}

EXPORT void *realloc(void *memory, size_t bytes) {
  freeing(memory);
  return allocated(ORIGINAL(realloc)(memory, bytes), bytes, __builtin_return_address(0));
}

EXPORT void free(void *memory) {
  if (!memory || (watcher && in_arena((uintptr_t)memory)))
    return;
  freeing(memory);
  original_free()(memory);
}

EXPORT int munmap(void *memory, size_t bytes) {
  if (watcher)
    forget(span_of(memory, bytes));
  return ORIGINAL(munmap)(memory, bytes);
}
