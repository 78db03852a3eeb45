/* The hooks in host code, linked into each program and library that `mapwise cc` makes. */
#include "inside/audit/layout.h"

#include <string.h>

#define CALLER __builtin_return_address(0)

/* A library's constructors can run first, and reach the program's instances of templates. */
static bool started;

ALWAYS_INLINE bool is_known_place(uint8_t card, const void *caller, uintptr_t address) {
  uint64_t key = place_key(caller, address);
  return (card & (CARD_QUEUED | CARD_DEVICE)) == CARD_QUEUED && *place_slot(key) == key;
}

#define DEFINE_HOOKS(size, type)                                                                   \
  typedef type __attribute__((aligned(1), may_alias)) state##size;                                 \
  void mapwise_host_load##size(uintptr_t address) {                                                \
    uint8_t card = started ? *card_of(address) : 0;                                                \
    state##size *shadow = (state##size *)shadow_of(address), state = card ? *shadow : 0;           \
    if (!(state & EACH_BYTE(type, HOST_STALE)) && !(card & CARD_DEVICE))                           \
      return;                                                                                      \
    if (ALL_HAVE(type, state, HOST_WATCHED) && !(state & MAPPED) &&                                \
        is_known_place(card, CALLER, address))                                                     \
      *shadow = AFTER_HOST_READ(type, state);                                                      \
    else                                                                                           \
      mapwise_audit_host_access(address, size, false, CALLER);                                     \
  }                                                                                                \
  void mapwise_host_store##size(uintptr_t address) {                                               \
    uint8_t card = started ? *card_of(address) : 0;                                                \
    state##size *shadow = (state##size *)shadow_of(address), state = card ? *shadow : 0;           \
    if (!(state & EACH_BYTE(type, HOST_KIND)) && !(card & CARD_DEVICE))                            \
      return;                                                                                      \
    if (!(state & MAPPED) && is_known_place(card, CALLER, address))                                \
      *shadow = AFTER_HOST_WRITE(type, state);                                                     \
    else                                                                                           \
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

#define SECTION_BOUND(name, which)                                                                 \
  extern const struct static_object name[] __asm__(which STATIC_OBJECTS_SECTION)                   \
      __attribute__((weak, visibility("hidden")))
SECTION_BOUND(first_static_object, "__start_");
SECTION_BOUND(static_objects_end, "__stop_");

/* Before any constructor of the user's, whose hooks need the shadow. */
__attribute__((constructor(1))) static void start(void) {
  mapwise_audit_start(&started, first_static_object, static_objects_end);
  started = true;
}
