/* What the tracer tells the audit, and all of the tracer that the audit may include. */
#pragma once

#include "inside/trace/mappings.h"

/* One copy. */
struct transfer {
  int direction;
  struct span device_memory;
  uintptr_t host; /* 0 where the other end is not the program's host memory. */
  struct site_record *site;
  const struct clause *clause; /* NULL for an API call and for the runtime's own copies. */
  size_t repeated;             /* Bytes that the tracer has already found to be waste. */
};

/* The calls hold the lock, unless it says otherwise. */
struct subscriber {
  void (*library_loaded)(const struct offload_library *library);
  void (*image_loaded)(int device, const char *path); /* Without the lock. */
  void (*construct_begins)(struct construct *construct);
  void (*construct_ends)(const struct construct *construct);
  void (*allocating)(const struct construct *construct, const struct event *event,
                     const struct clause *clause);
  void (*allocated)(const struct construct *construct, struct mapping *mapping);
  void (*releasing)(const struct construct *construct,
                    struct mapping *mapping); /* May be in none. */
  /* For a download, returns the host range that kernels have written, if only with equal values. */
  struct span (*copying)(const struct construct *construct, const struct transfer *transfer);
  void (*copied)(const struct construct *construct, const struct transfer *transfer);
  void (*kernel_waits)(void); /* Without the lock, right before it begins. */
  /* The construct lies on the stack between the host's frames and the kernel's. */
  void (*kernel_begins)(struct construct *construct);
  void (*kernel_ends)(const struct construct *construct);
  void (*address_escapes)(uintptr_t device_address);
  void (*presence_asked)(int device, uintptr_t host);
  void (*process_ends)(void);
};

/* NULL unless this is an audit. */
extern const struct subscriber *subscriber;
