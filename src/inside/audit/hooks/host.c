/* The hooks in host code, linked into each program and library that `mapwise cc` makes. */
#include "inside/audit/layout.h"

#include <string.h>

#define CALLER __builtin_return_address(0)

/* A library's constructors can run first, and reach the program's instances of templates. */
static bool started;

#define DEFINE_HOOKS(size, type)                                                                   \
  typedef type __attribute__((aligned(1), may_alias)) state##size;                                 \
  void mapwise_host_load##size(uintptr_t address) {                                                \
    if (started && *card_of(address) &&                                                            \
        *(state##size *)shadow_of(address) & EACH_BYTE(type, HOST_STALE))                          \
      mapwise_audit_host_access(address, size, false, CALLER);                                     \
  }                                                                                                \
  void mapwise_host_store##size(uintptr_t address) {                                               \
    uint8_t card = started ? *card_of(address) : 0;                                                \
    if (!card)                                                                                     \
      return;                                                                                      \
    state##size *shadow = (state##size *)shadow_of(address);                                       \
    if (*shadow == EACH_BYTE(type, HOST_WATCHED) && card & CARD_QUEUED)                            \
      *shadow = EACH_BYTE(type, HOST_CHANGED);                                                     \
    else if (*shadow & EACH_BYTE(type, HOST_WATCHED | HOST_STALE))                                 \
      mapwise_audit_host_access(address, size, true, CALLER);                                      \
  }

DEFINE_HOOKS(1, uint8_t)
DEFINE_HOOKS(2, uint16_t)
DEFINE_HOOKS(4, uint32_t)
DEFINE_HOOKS(8, uint64_t)
DEFINE_HOOKS(16, unsigned __int128)

void mapwise_host_loadN(uintptr_t address, size_t size) {
  mapwise_audit_host_access(address, size, false, CALLER);
}

void mapwise_host_storeN(uintptr_t address, size_t size) {
  mapwise_audit_host_access(address, size, true, CALLER);
}

void *mapwise_host_memmove(void *to, const void *from, size_t size) {
  mapwise_audit_host_access((uintptr_t)from, size, false, CALLER);
  mapwise_audit_host_access((uintptr_t)to, size, true, CALLER);
  return memmove(to, from, size);
}

__attribute__((alias("mapwise_host_memmove"))) typeof(memcpy) mapwise_host_memcpy;

void *mapwise_host_memset(void *to, int value, size_t size) {
  mapwise_audit_host_access((uintptr_t)to, size, true, CALLER);
  return memset(to, value, size);
}

void __asan_handle_no_return(void) {}

/* Before any constructor of the user's, whose hooks need the shadow. */
__attribute__((constructor(1))) static void start(void) {
  mapwise_audit_start();
  started = true;
}
