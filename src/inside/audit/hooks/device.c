/* The hooks in device code. They are linked as bitcode, and inlined into the user's kernels.
 *
 * AddressSanitizer's pass supplies the calls, and reports an atomic update as a plain write. The
 * memory profiler's pass, set to see atomic updates only, supplies the read that precedes it. */
#include "inside/audit/layout.h"

#define HOOK __attribute__((always_inline, used, no_sanitize("kernel-address")))

/* These keep the caller's registers, which spares the loops around the hooks from spilling them. */
#define SLOW_PATH __attribute__((noinline, cold, preserve_most, no_sanitize("kernel-address")))

SLOW_PATH static void mapwise_examine(uintptr_t address, size_t size, bool writes) {
  mapwise_audit_device_access(address, size, writes, __builtin_return_address(0));
}

SLOW_PATH static void mapwise_queue(uintptr_t address) {
  mapwise_audit_queue(address);
}

/* With hooks, a loop is too long for the processor to run ahead to its next cache miss. */
__attribute__((always_inline)) static inline void look_ahead(uintptr_t address) {
  __builtin_prefetch((const void *)(address + 1024));
}

#define DEFINE_HOOKS(size, type)                                                                   \
  typedef type __attribute__((aligned(1), may_alias)) state##size;                                 \
  HOOK void __asan_load##size(uintptr_t address) {                                                 \
    state##size *shadow = (state##size *)shadow_of(address), state = *shadow;                      \
    look_ahead(address);                                                                           \
    if (__builtin_expect(ALL_HAVE(type, state, READABLE), true))                                   \
      return;                                                                                      \
    if (ALL_HAVE(type, state, VALID | MAPPED))                                                     \
      *shadow = AFTER_READ(type, state);                                                           \
    else                                                                                           \
      mapwise_examine(address, size, false);                                                       \
  }                                                                                                \
  HOOK void __asan_store##size(uintptr_t address) {                                                \
    state##size *shadow = (state##size *)shadow_of(address), state = *shadow;                      \
    look_ahead(address);                                                                           \
    if (__builtin_expect(ALL_HAVE(type, state, DIRTY), true))                                      \
      return;                                                                                      \
    if (!ALL_HAVE(type, state, MAPPED)) {                                                          \
      mapwise_examine(address, size, true);                                                        \
      return;                                                                                      \
    }                                                                                              \
    /* The read of an atomic update has no size, and marked the first byte only. */                \
    *shadow = AFTER_WRITE(type, state) | (type)((state & CONSUMED) * EACH_BYTE(type, 1));          \
    if (!(*card_of(address) & CARD_QUEUED))                                                        \
      mapwise_queue(address);                                                                      \
  }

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

/* That pass loads this, and has no use for it when it only adds calls. */
__attribute__((used)) uintptr_t __memprof_shadow_memory_dynamic_address;

HOOK void __memprof_store(uintptr_t address) {
  __asan_load1(address);
}

/* The audit calls this to prove that the link really instrumented the image. */
__attribute__((used, visibility("protected"))) char mapwise_audit_canary(const char *address) {
  return *address;
}
