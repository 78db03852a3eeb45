#include "inside/core/memory.h"

#include "base/basics.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void *checked(void *memory) {
  if (!memory || memory == MAP_FAILED) {
    (void)fputs("mapwise: out of memory while tracing\n", stderr);
    abort();
  }
  return memory;
}

void *reallocate(void *memory, size_t size) {
  return checked(realloc(memory, size));
}

void *allocate_zeroed(size_t size) {
  return memset(checked(malloc(size)), 0, size);
}

void *allocate_pages(size_t size) {
  return checked(
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

void *allocate_forever(size_t size) {
  static char *next;
  static size_t left;
  size = round_up(size, sizeof(void *));
  if (size > left) {
    left = max_size(size, MIB);
    next = allocate_pages(left);
  }
  left -= size;
  next += size;
  return next - size;
}
