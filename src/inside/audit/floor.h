/* The floor: the bytes whose value was made on one side and then read on another.
 *
 * For each byte of host memory and each device, one bit says that the device has made the byte's
 * current value or has read it. A kernel's read counts if the bit was clear. The bits belong to
 * host addresses and outlive any mapping, so the floor does not depend on how the data is mapped.
 * The host's own bit is HOST_UNREAD in the shadow. Needs the lock. */
#pragma once

#include "inside/audit/shadow.h"

ALWAYS_INLINE uint64_t *holders_of(int device, uintptr_t line) {
  return (uint64_t *)(HOLDERS_BEGIN + (unsigned)device % HOST_DEVICES * (FOLDED_BYTES / 8)) +
         line % FOLDED_BYTES / LINE_BYTES;
}

/* One bit for each device that has held anything. */
extern unsigned floor_devices;

/* Returns how many of the bytes are new to the device. */
ALWAYS_INLINE size_t floor_device_reads(int device, uintptr_t line, uint64_t bytes) {
  uint64_t *held = holders_of(device, line), added = bytes & ~*held;
  *held |= added;
  return byte_count(added);
}

/* Some side has given the bytes new values. */
ALWAYS_INLINE void floor_values_change(uintptr_t line, uint64_t bytes) {
  for (int device = 0; floor_devices >> device; device++)
    if (floor_devices >> device & 1 && *holders_of(device, line) & bytes)
      *holders_of(device, line) &= ~bytes;
}

ALWAYS_INLINE void floor_device_writes(int device, uintptr_t line, uint64_t bytes) {
  floor_values_change(line, bytes);
  *holders_of(device, line) |= bytes;
}

void floor_forget(struct span host);
