#include "inside/audit/other_allocators.h"

#include "inside/audit/buffers.h"
#include "inside/audit/heap.h"
#include "inside/audit/host_accesses.h"
#include "inside/audit/kernels.h"
#include "inside/core/interpose.h"
#include "inside/core/modules.h"
#include "inside/core/tracer_lock.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#pragma clang diagnostic ignored "-Wmissing-prototypes"
#define CALLER __builtin_return_address(0)

/* C++'s operators. Their arguments are words, of which each passes on as many as any has. */
#define OPERATOR_NEW(name)                                                                         \
  EXPORT void *name(size_t bytes, uintptr_t second, uintptr_t third) {                             \
    return heap_allocated(ORIGINAL(name)(bytes, second, third), bytes, CALLER);                    \
  }
#define OPERATOR_DELETE(name)                                                                      \
  EXPORT void name(void *memory, uintptr_t second, uintptr_t third) {                              \
    if (in_arena((uintptr_t)memory))                                                               \
      host_frees_device_memory((uintptr_t)memory, CALLER);                                         \
    heap_releasing(memory, CALLER);                                                                \
    ORIGINAL(name)(memory, second, third);                                                         \
  }
#define OPERATORS(new, delete)                                                                     \
  OPERATOR_NEW(new)                                                                                \
  OPERATOR_NEW(new##RKSt9nothrow_t)                                                                \
  OPERATOR_NEW(new##St11align_val_t)                                                               \
  OPERATOR_DELETE(delete)                                                                          \
  OPERATOR_DELETE(delete##m)                                                                       \
  OPERATOR_DELETE(delete##RKSt9nothrow_t)                                                          \
  OPERATOR_DELETE(delete##St11align_val_t)                                                         \
  OPERATOR_DELETE(delete##mSt11align_val_t)

OPERATORS(_Znwm, _ZdlPv)
OPERATORS(_Znam, _ZdaPv)

/* OpenMP's allocators cut their blocks from the runtime's memory, which is open to kernels. A
 * block for host code is not, unless it is pinned or managed. */
static void *given_to_host(void *memory, size_t bytes, const void *caller) {
  if (!memory || !subscriber || kernel.construct || !tracer_lock_unless_mine())
    return memory;
  bool is_shared = mapping_at((uintptr_t)memory);
  tracer_unlock();
  if (is_shared)
    return memory;
  shadow_change(span_of(memory, bytes), DEVICE_OWN, 0);
  return heap_allocated(memory, bytes, caller);
}

EXPORT void *omp_alloc(size_t bytes, uintptr_t allocator) {
  return given_to_host(ORIGINAL(omp_alloc)(bytes, allocator), bytes, CALLER);
}

EXPORT void *omp_calloc(size_t count, size_t size, uintptr_t allocator) {
  return given_to_host(ORIGINAL(omp_calloc)(count, size, allocator), count * size, CALLER);
}

EXPORT void *omp_aligned_alloc(size_t alignment, size_t bytes, uintptr_t allocator) {
  return given_to_host(ORIGINAL(omp_aligned_alloc)(alignment, bytes, allocator), bytes, CALLER);
}

EXPORT void *omp_realloc(void *memory, size_t bytes, uintptr_t allocator, uintptr_t old_allocator) {
  struct heap_block block = heap_block_taken(memory);
  void *moved =
      given_to_host(ORIGINAL(omp_realloc)(memory, bytes, allocator, old_allocator), bytes, CALLER);
  if (!moved && bytes && block.begin) {
    heap_block_add(block);
  } else if (block.begin) {
    heap_block_moved(block, moved, bytes, CALLER);
    shadow_change(span_of(memory, block.size), 0, DEVICE_OWN);
  }
  return moved;
}

EXPORT void omp_free(void *memory, uintptr_t allocator) {
  shadow_change(span_of(memory, heap_releasing(memory, CALLER)), 0, DEVICE_OWN);
  ORIGINAL(omp_free)(memory, allocator);
}

static typeof(malloc) *programs_malloc;
static typeof(free) *programs_free;

static void *runtime_malloc(size_t bytes) {
  void *memory = buffer_claim_memory(bytes);
  return memory ? memory : heap_allocated(programs_malloc(bytes), bytes, CALLER);
}

static void runtime_free(void *memory) {
  if (in_arena((uintptr_t)memory))
    return;
  heap_releasing(memory, CALLER);
  programs_free(memory);
}

static uintptr_t dynamic_entry(const struct link_map *module, ElfW(Sxword) tag) {
  const ElfW(Dyn) *entry = module->l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_un.d_val;
}

static void redirect(const struct link_map *module, ElfW(Sxword) table, ElfW(Sxword) size) {
  const ElfW(Rela) *relocations = (const ElfW(Rela) *)dynamic_entry(module, table);
  const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_entry(module, DT_SYMTAB);
  for (size_t i = 0; i < dynamic_entry(module, size) / sizeof *relocations; i++) {
    const char *name = (const char *)dynamic_entry(module, DT_STRTAB) +
                       symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
    void *own = strcmp(name, "malloc") == 0 ? (void *)runtime_malloc
                : strcmp(name, "free") == 0 ? (void *)runtime_free
                                            : NULL;
    void **slot = (void **)(module->l_addr + relocations[i].r_offset);
    if (own && mprotect((void *)page_around((uintptr_t)slot).begin, PAGE_BYTES,
                        PROT_READ | PROT_WRITE) == 0)
      *slot = own;
  }
}

void allocators_redirect_runtime(void) {
  struct module_place self;
  programs_malloc = (typeof(malloc) *)dlsym(RTLD_DEFAULT, "malloc");
  programs_free = (typeof(free) *)dlsym(RTLD_DEFAULT, "free");
  if (!module_of((uintptr_t)&programs_malloc, &self) ||
      span_contains(self.memory, span_at((uintptr_t)programs_malloc)))
    return;
  for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next)
    if (strstr(module->l_name, "/libomp")) {
      redirect(module, DT_JMPREL, DT_PLTRELSZ);
      redirect(module, DT_RELA, DT_RELASZ);
    }
}
