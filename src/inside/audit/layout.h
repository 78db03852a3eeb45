/* Shadow memory: one byte of state for every byte of the program's, at a fixed distance, so that a
 * hook is a few instructions. Shared by the hooks in the user's program and the audit's library.
 *
 * The address space is folded onto 16 TiB. Linux on x86-64 leaves all of these ranges free, with or
 * without a limit on the stack. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TIB ((uintptr_t)1 << 40)
#define FOLDED_BYTES (16 * TIB)
#define CARDS_BEGIN (1 * TIB)
/* The odd distance keeps a byte and its shadow in different cache sets. */
#define SHADOW_BEGIN (TIB + (FOLDED_BYTES >> PAGE_SHIFT) + 0x840)
#define ARENA_BEGIN (18 * TIB)
#define ARENA_BYTES (2 * TIB)

enum { PAGE_SHIFT = 12, PAGE_BYTES = 1 << PAGE_SHIFT };

/* The state of a byte of device memory. */
enum {
  READABLE = 0x01, /* A read has nothing more to record. */
  DIRTY = 0x02,    /* Written since it was last copied either way; a write has nothing to record. */
  VALID = 0x04,    /* Holds the current value. */
  WRITTEN = 0x08,  /* Since it was last uploaded. */
  CONSUMED = 0x10, /* The uploaded value was needed. */
  MAPPED = 0x20,
  USED = 0x40,   /* Ever. */
  FILLED = 0x80, /* Holds a value, current or not. */
};

/* Memory that is the device's own, such as its stacks. It can be combined with a host state. */
enum { DEVICE_OWN = READABLE | DIRTY };

/* The state of a byte of host memory, which is never MAPPED. */
enum {
  HOST_CHANGED = 0x08,  /* Written since the devices last heard. */
  HOST_CHECKSUM = 0x1c, /* Of a stale byte's value, to notice writes by code without hooks. */
  HOST_STALE = 0x40,    /* A device has a newer value. */
  HOST_WATCHED = 0x80,  /* A device has a copy, which a write makes stale. */
};

/* One card for each page. */
enum {
  CARD_MARKED = 0x1, /* Some of the page's shadow may be set. */
  CARD_QUEUED = 0x2, /* The page has writes that the other side has yet to hear of. */
};

static inline __attribute__((always_inline)) uint8_t *shadow_of(uintptr_t address) {
  return (uint8_t *)(SHADOW_BEGIN + address % FOLDED_BYTES);
}

static inline __attribute__((always_inline)) uint8_t *card_of(uintptr_t address) {
  return (uint8_t *)(CARDS_BEGIN + (address % FOLDED_BYTES >> PAGE_SHIFT));
}

/* `bits` in every byte of an unsigned integer type. */
#define EACH_BYTE(type, bits) ((type)((type) - 1 / 0xff * (bits)))
#define ALL_HAVE(type, state, bits) (((state) & EACH_BYTE(type, bits)) == EACH_BYTE(type, bits))

/* What a kernel's read and write of valid, mapped bytes leave. */
#define AFTER_READ(type, state)                                                                    \
  ((type)((state) | EACH_BYTE(type, READABLE | USED) | (~(state) & EACH_BYTE(type, WRITTEN)) << 1))
#define AFTER_WRITE(type, state)                                                                   \
  ((type)((state) | EACH_BYTE(type, READABLE | DIRTY | VALID | WRITTEN | USED | FILLED)))

/* What the hooks call when they cannot settle an access themselves. */
#pragma GCC visibility push(default)
void mapwise_audit_start(void);
void mapwise_audit_queue(uintptr_t address);
void mapwise_audit_device_access(uintptr_t address, size_t size, bool writes, const void *caller);
void mapwise_audit_host_access(uintptr_t address, size_t size, bool writes, const void *caller);
#pragma GCC visibility pop
