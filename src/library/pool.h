/* Pinned and device buffers, kept from call to call: pinning costs about 0.45 ms per MiB. */
#pragma once

#include <mapwise/status.h>
#include <stddef.h>

enum memory_kind { PINNED_MEMORY, DEVICE_MEMORY };

/* Buffers start on a multiple of this, as do the arrays within them. */
enum { BUFFER_ALIGNMENT = 256 };

/* Memory that one caller has to itself. It is mapped to its own address, so that kernels use it in
 * place, whatever their map clauses say. */
struct pool_buffer {
  char *data;
  size_t bytes;
  void *allocation;
  enum memory_kind kind;
  int device;
  struct pool_buffer *next;
};

/* `*buffer` is NULL on failure and for zero bytes. */
mapwise_status pool_take(struct pool_buffer **buffer, enum memory_kind kind, size_t bytes,
                         int device);
void pool_give_back(struct pool_buffer *buffer);
