/* What last crossed the link for each host range, to find copies that carry it again. */
#pragma once

#include "inside/trace/fingerprint.h"

/* Where a copy's data lies on the device: which allocation, and how far from the host's. */
struct placement {
  uint64_t allocation;
  uintptr_t distance;
};

struct copy {
  struct fingerprint print;
  bool is_download;
  struct placement placement;
  void *site;
  /* The device's bytes from before an upload, block by block: whether they were the same. NULL if
   * that is unknown. */
  const bool *device_had;
};

/* The bytes of a copy that equal those of the copy before, by that copy's direction. */
struct repeats {
  size_t uploaded, downloaded;
  struct span changed; /* Encloses all the other bytes. */
  void *site;          /* Of an earlier copy. */
};

/* One for each device. Zero-initialised but for the function. */
struct history {
  struct span_set records;
  struct past_copy *oldest, *newest, *recent[16];
  size_t weight;
  /* Whether an allocation still holds this device address. */
  bool (*is_allocated)(uint64_t allocation, uintptr_t address);
};

/* Compares a copy with those before it, and remembers it in their place. */
struct repeats history_add(struct history *history, const struct copy *copy);

/* Forgets a range whose contents on the device are no longer known. */
void history_forget(struct history *history, struct span span);
