/* Shadow memory: one byte of state for every byte of the program's, at a fixed distance, so that a
 * hook is a few instructions. Shared by the hooks in the user's program and the audit's library.
 *
 * A hook changes only the shadow of the bytes that it is called for, and queues their page. The
 * library draws the conclusions later, page by page: for the host's accesses at the next directive,
 * and for a kernel's when it ends.
 *
 * The address space is folded onto 16 TiB. Linux on x86-64 leaves all of these ranges free, with or
 * without a limit on the stack. */
#pragma once

#include "ledger/audit_build.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TIB ((uintptr_t)1 << 40)
#define FOLDED_BYTES (16 * TIB)
#define CARDS_BEGIN (1 * TIB)
/* The odd distance keeps a byte and its shadow in different cache sets. */
#define SHADOW_BEGIN (TIB + (FOLDED_BYTES >> PAGE_SHIFT) + 0x840)
#define PLACES_BEGIN (17 * TIB + TIB / 4)
#define QUEUE_BEGIN (17 * TIB + TIB / 2)
#define ARENA_BEGIN (18 * TIB)
#define ARENA_BYTES (2 * TIB)
/* Tables that only the library uses. */
#define HOLDERS_BEGIN (48 * TIB)
#define LINE_USE_BEGIN (56 * TIB)
#define TABLES_END (57 * TIB)

/* LLVM has this many host offload devices. */
enum { HOST_DEVICES = 4 };

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };

/* The state of a byte of device memory. */
enum {
  READ_SEEN = 0x01,  /* A read has nothing more to record. */
  WRITE_SEEN = 0x02, /* Nor has a write. */
  VALID = 0x04,      /* Holds the current value. */
  NEW_WRITE = 0x08,  /* By the running kernel. */
  NEW_READ = 0x10,   /* By the running kernel, before it wrote there. */
  MAPPED = 0x20,
  DIRTY = 0x40,  /* Written since it was last copied either way. */
  FILLED = 0x80, /* Holds a value, current or not. */
};

/* Memory that is the device's own, such as its stacks. It can be combined with a host state. */
enum { DEVICE_OWN = READ_SEEN | WRITE_SEEN };

/* The state of a byte of host memory, which is never MAPPED. */
enum {
  HOST_READ = 0x04,    /* A device's value was read for the first time, since the last directive. */
  HOST_CHANGED = 0x08, /* Written since the last directive. */
  HOST_CHECKSUM = 0x1c, /* In their place for a stale byte, to notice writes without hooks. */

  HOST_STALE = 0x40,   /* A device has or had a newer value. */
  HOST_WATCHED = 0x80, /* A device has or had this value, so a write matters. */
  HOST_UNREAD = 0xc0,  /* The value was made on a device, and the host has not read it yet. */
  HOST_KIND = 0xc0,    /* The mask for these three. */

  HOST_STATE = HOST_KIND | HOST_CHECKSUM,
};

/* One card for each page. */
enum {
  CARD_MARKED = 0x1, /* Some of the page's shadow may be set. */
  CARD_QUEUED = 0x2, /* The page has accesses that the library has yet to look at. */
  CARD_DEVICE = 0x4, /* Only kernels may touch it. */
  CARD_SEEN = 0x8,   /* Some of its bytes are READ_SEEN or WRITE_SEEN. */
};

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE uint8_t *shadow_of(uintptr_t address) {
  return (uint8_t *)(SHADOW_BEGIN + address % FOLDED_BYTES);
}

ALWAYS_INLINE uint8_t *card_of(uintptr_t address) {
  return (uint8_t *)(CARDS_BEGIN + (address % FOLDED_BYTES >> PAGE_SHIFT));
}

/* The places in host code that the library has heard from since the last directive. */
struct known_places {
  uint64_t directives;
  uint64_t keys[4096];
};
#define KNOWN_PLACES ((struct known_places *)PLACES_BEGIN)

ALWAYS_INLINE uint64_t place_key(const void *caller, uintptr_t address) {
  return ((uintptr_t)caller + (address >> 21 << 24) + (KNOWN_PLACES->directives << 40)) *
         0x9e3779b97f4a7c15;
}

ALWAYS_INLINE uint64_t *place_slot(uint64_t key) {
  return &KNOWN_PLACES->keys[key >> 52];
}

/* `bits` in every byte of an unsigned integer type. */
#define EACH_BYTE(type, bits) ((type)((type) - 1 / 0xff * (bits)))
#define ALL_HAVE(type, state, bits) (((state) & EACH_BYTE(type, bits)) == EACH_BYTE(type, bits))

/* The bits that a kernel's read and write of valid, mapped bytes add. */
#define READ_ADDS(type, state)                                                                     \
  ((type)(EACH_BYTE(type, READ_SEEN) | (~(state) & EACH_BYTE(type, READ_SEEN)) << 4))
#define WRITE_ADDS(type) EACH_BYTE(type, DEVICE_OWN | VALID | NEW_WRITE | DIRTY | FILLED)

/* What the host's read of bytes that are not stale leaves, and its write of any. */
#define AFTER_HOST_READ(type, state)                                                               \
  ((type)((state) ^ ((state) & EACH_BYTE(type, HOST_STALE)) / 16 * 17))
#define AFTER_HOST_WRITE(type, state)                                                              \
  ((type)(((state) &                                                                               \
           (EACH_BYTE(type, DEVICE_OWN) | (~(state) >> 4 & EACH_BYTE(type, HOST_READ)))) |         \
          EACH_BYTE(type, HOST_CHANGED)))

/* An entry of the compiler pass's list. */
struct static_object {
  uintptr_t begin, size;
};

/* What the hooks call when they cannot settle an access themselves. `caller` is the return address
 * in the user's code. */
#pragma GCC visibility push(default)
void mapwise_audit_start(const void *module, const struct static_object *first,
                         const struct static_object *end);
void mapwise_audit_queue(uintptr_t address, const void *caller);
void mapwise_audit_device_access(uintptr_t address, size_t size, bool writes, const void *caller);
void mapwise_audit_device_atomic(uintptr_t address, size_t size, bool writes);
void mapwise_audit_device_calls(uintptr_t function, const void *caller);
void mapwise_audit_host_access(uintptr_t address, size_t size, bool writes, const void *caller);

/* The compiler pass's hooks for host code. */
void mapwise_host_scope_begins(uintptr_t object, size_t size);
void mapwise_host_scope_ends(uintptr_t object, bool in_main);
void mapwise_host_stack_shrinks(uintptr_t limit, bool in_main);
void mapwise_host_calling(struct hooked_call *call);
void mapwise_host_called(struct hooked_call *call);
void mapwise_host_joined(void);
void mapwise_host_scalar_copied(uintptr_t variable, size_t size, uintptr_t copy);
void mapwise_host_scalar_assigned(uintptr_t variable, size_t size, const char *name);
#pragma GCC visibility pop
