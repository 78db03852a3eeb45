/* What the tracer tells the audit. All calls but `image_loaded` hold the lock. */
#pragma once

#include "inside/trace/mappings.h"

/* One finished copy. */
struct transfer {
  int direction;
  struct span device_memory;
  uintptr_t host; /* 0 where the other end is not the program's host memory. */
  struct site_record *site;
  const struct clause *clause; /* NULL for an API call and for the runtime's own copies. */
  size_t repeated;             /* Bytes that the tracer has already found to be waste. */
};

struct subscriber {
  void (*library_loaded)(const struct offload_library *library);
  void (*image_loaded)(int device, const char *path);
  void (*construct_begins)(const struct construct *construct);
  void (*construct_ends)(const struct construct *construct);
  void (*allocating)(const struct event *event, const struct clause *clause);
  void (*allocated)(struct mapping *mapping, const struct construct *construct);
  void (*releasing)(struct mapping *mapping);
  void (*downloading)(const struct transfer *transfer);
  void (*transferred)(const struct transfer *transfer);
  /* The construct lies on the stack between the host's frames and the kernel's. */
  void (*kernel_begins)(const struct construct *construct);
  void (*kernel_ends)(const struct construct *construct);
  void (*address_escapes)(uintptr_t device_address);
  void (*process_ends)(void);
};

/* NULL unless this is an audit. */
extern const struct subscriber *subscriber;
