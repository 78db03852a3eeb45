/* The hooks in device code. They are linked as bitcode, and inlined into the user's kernels.
 * AddressSanitizer's pass supplies the calls of most, and the audit's own pass the rest. */
#include "inside/audit/layout.h"

#define HOOK __attribute__((always_inline, used, no_sanitize("kernel-address")))

/* These keep the caller's registers, which spares the loops around the hooks from spilling them. */
#define SLOW_PATH __attribute__((noinline, cold, preserve_most, no_sanitize("kernel-address")))

SLOW_PATH static void mapwise_examine(uintptr_t address, size_t size, bool writes) {
  mapwise_audit_device_access(address, size, writes, __builtin_return_address(0));
}

SLOW_PATH static void mapwise_queue(uintptr_t address) {
  mapwise_audit_queue(address, __builtin_return_address(0));
}

/* With hooks, a loop is too long for the processor to run ahead to its next cache miss. */
ALWAYS_INLINE void look_ahead(uintptr_t address) {
  __builtin_prefetch((const void *)(address + 1024));
}

/* `address` is an offset from `base`, which is the same throughout most loops. */
#define DEFINE_HOOK(access, size, type, seen, needed, added, writes)                               \
  HOOK void mapwise_device_##access##size(uintptr_t address, uintptr_t base) {                     \
    state##size *shadow = (state##size *)(shadow_of(base) + (address - base)), state = *shadow;    \
    look_ahead(address);                                                                           \
    if (__builtin_expect(ALL_HAVE(type, state, seen), true))                                       \
      return;                                                                                      \
    if (!ALL_HAVE(type, state, needed)) {                                                          \
      mapwise_examine(address, size, writes);                                                      \
      return;                                                                                      \
    }                                                                                              \
    *shadow = state | (added);                                                                     \
    if (!(*card_of(address) & CARD_QUEUED))                                                        \
      mapwise_queue(address);                                                                      \
  }                                                                                                \
  HOOK void __asan_##access##size(uintptr_t address) {                                             \
    mapwise_device_##access##size(address, address);                                               \
  }

#define DEFINE_HOOKS(size, type)                                                                   \
  typedef type __attribute__((aligned(1), may_alias)) state##size;                                 \
  DEFINE_HOOK(load, size, type, READ_SEEN, VALID | MAPPED, READ_ADDS(type, state), false)          \
  DEFINE_HOOK(store, size, type, WRITE_SEEN, MAPPED, WRITE_ADDS(type), true)

DEFINE_HOOKS(1, uint8_t)
DEFINE_HOOKS(2, uint16_t)
DEFINE_HOOKS(4, uint32_t)
DEFINE_HOOKS(8, uint64_t)

HOOK void __asan_load16(uintptr_t address) {
  __asan_load8(address);
  __asan_load8(address + 8);
}

HOOK void __asan_store16(uintptr_t address) {
  __asan_store8(address);
  __asan_store8(address + 8);
}

HOOK void __asan_loadN(uintptr_t address, size_t size) {
  mapwise_examine(address, size, false);
}

HOOK void __asan_storeN(uintptr_t address, size_t size) {
  mapwise_examine(address, size, true);
}

HOOK void __asan_handle_no_return(void) {}

/* Threads share these bytes, so the library changes their shadow, which it does atomically. */
HOOK void mapwise_device_atomic(uintptr_t address, size_t size, bool reads, bool writes) {
  uint8_t state = *shadow_of(address) & *shadow_of(address + size - 1);
  if (reads && !(state & READ_SEEN))
    mapwise_audit_device_atomic(address, size, false);
  if (writes && !(state & WRITE_SEEN))
    mapwise_audit_device_atomic(address, size, true);
}

__attribute__((used, noinline, no_sanitize("kernel-address"))) void
mapwise_device_calling(uintptr_t function) {
  mapwise_audit_device_calls(function, __builtin_return_address(0));
}

/* The audit calls this to prove that the link really put hooks into the image. */
__attribute__((used, visibility("protected"))) char mapwise_audit_self_test(const char *address) {
  return *address;
}
