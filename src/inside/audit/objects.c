#include "inside/audit/objects.h"

#include "base/basics.h"
#include "inside/audit/hooked_code.h"
#include "inside/audit/threads.h"
#include "inside/core/memory.h"

#include <stdatomic.h>

/* Blocks of at least 2^k bytes begin in different cells of that size. So for each k, a table by
 * cell holds the blocks of 2^k to 2^(k+1) bytes, and malloc() needs neither a search nor a lock. */
enum { LOWEST_LEVEL = 4, LEVELS = 44, CELLS = 1 << 24 };
static struct heap_block (*blocks)[CELLS];
static _Atomic uint64_t levels_in_use;

static struct heap_block *cell_of(unsigned level, uintptr_t address) {
  return &blocks[level][(address >> level) % CELLS];
}

#define FOR_EACH_LEVEL(level)                                                                      \
  for (uint64_t rest = levels_in_use, level;                                                       \
       rest && ((level) = (uint64_t)__builtin_ctzll(rest), true); rest &= rest - 1)

void heap_blocks_start(void) {
  blocks = allocate_pages(LEVELS * sizeof *blocks);
}

void heap_block_add(struct heap_block block) {
  unsigned level = 63 - (unsigned)__builtin_clzll(block.size | 1 << LOWEST_LEVEL);
  if (!(levels_in_use >> level & 1))
    levels_in_use |= (uint64_t)1 << level;
  *cell_of(level, block.begin) = block;
}

struct heap_block heap_block_remove(uintptr_t begin) {
  FOR_EACH_LEVEL(level) {
    struct heap_block *cell = cell_of((unsigned)level, begin), block = *cell;
    if (block.begin == begin) {
      cell->begin = 0;
      return block;
    }
  }
  return (struct heap_block){0};
}

/* An allocator may carve its blocks out of larger ones, so the smallest comes first. */
static struct heap_block *heap_block_at(uintptr_t address) {
  FOR_EACH_LEVEL(level)
    for (uintptr_t back = 0; back < 3; back++) {
      struct heap_block *block = cell_of((unsigned)level, address - (back << level));
      if (block->begin && address - block->begin < block->size)
        return block;
    }
  return NULL;
}

static struct local_variable *local_variable_at(uintptr_t address) {
  struct audited_thread *thread = thread_at(address);
  for (size_t i = thread ? thread->variable_count : 0; i-- > 0;)
    if (span_contains(thread->variables[i].memory, span_at(address)))
      return &thread->variables[i];
  return NULL;
}

static struct span static_object_at(uintptr_t address) {
  const struct hooked_module *module = hooked_module_at(address);
  for (const struct static_object *object = module ? module->first_object : NULL;
       object && object < module->objects_end; object++)
    if (address - object->begin < object->size)
      return span_of((void *)object->begin, object->size);
  return (struct span){0};
}

struct host_object object_at(uintptr_t address, bool becomes_array) {
  struct local_variable *variable = local_variable_at(address);
  if (variable) {
    variable->is_array |= becomes_array;
    return (struct host_object){variable->memory, STORAGE_STACK,
                                call_stack_of_one(variable->declared)};
  }
  struct heap_block *block = heap_block_at(address);
  if (block) {
    block->is_array |= becomes_array;
    return (struct host_object){span_of((void *)block->begin, block->size), STORAGE_HEAP,
                                block->allocated};
  }
  struct span memory = static_object_at(address);
  return (struct host_object){memory, span_size(memory) ? STORAGE_STATIC : STORAGE_UNKNOWN};
}
