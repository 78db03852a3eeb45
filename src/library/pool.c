#include "library/pool.h"

#include "base/basics.h"
#include "llvm/runtime/device.h"

#include <mapwise/pinned.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* The most memory of each kind that stays allocated while no call uses it. */
static const size_t idle_limit[] = {[PINNED_MEMORY] = 256 * MIB, [DEVICE_MEMORY] = 256 * MIB};

static struct pool_buffer *idle;
static size_t idle_bytes[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void destroy(struct pool_buffer *buffer) {
  if (buffer->data)
    omp_target_disassociate_ptr(buffer->data, buffer->device);
  if (buffer->allocation && buffer->kind == PINNED_MEMORY)
    llvm_omp_target_free_host(buffer->allocation, buffer->device);
  else if (buffer->allocation)
    omp_target_free(buffer->allocation, buffer->device);
  free(buffer);
}

static mapwise_status create(struct pool_buffer **created, enum memory_kind kind, size_t bytes,
                             int device) {
  struct pool_buffer *buffer = malloc(sizeof *buffer);
  if (!buffer)
    return MAPWISE_NO_HOST_MEMORY;
  size_t padded = bytes + BUFFER_ALIGNMENT;
  *buffer = (struct pool_buffer){.bytes = bytes, .kind = kind, .device = device};
  buffer->allocation = kind == PINNED_MEMORY ? llvm_omp_target_alloc_host(padded, device)
                                             : omp_target_alloc(padded, device);
  char *data = (char *)round_up((uintptr_t)buffer->allocation, BUFFER_ALIGNMENT);
  if (!data || omp_target_associate_ptr(data, data, bytes, 0, device) != 0) {
    destroy(buffer);
    return kind == PINNED_MEMORY ? MAPWISE_NO_PINNED_MEMORY : MAPWISE_NO_DEVICE_MEMORY;
  }
  buffer->data = data;
  *created = buffer;
  return MAPWISE_OK;
}

/* Unlinks the first idle buffer that is large enough, or else one that is too small. */
static struct pool_buffer *take_idle(enum memory_kind kind, size_t bytes, int device) {
  pthread_mutex_lock(&lock);
  struct pool_buffer **best = NULL;
  for (struct pool_buffer **link = &idle; *link && !(best && (*best)->bytes >= bytes);
       link = &(*link)->next)
    if ((*link)->kind == kind && (*link)->device == device)
      best = link;
  struct pool_buffer *buffer = best ? *best : NULL;
  if (buffer) {
    *best = buffer->next;
    idle_bytes[kind] -= buffer->bytes;
  }
  pthread_mutex_unlock(&lock);
  return buffer;
}

mapwise_status pool_take(struct pool_buffer **buffer, enum memory_kind kind, size_t bytes,
                         int device) {
  *buffer = NULL;
  if (bytes == 0)
    return MAPWISE_OK;
  struct pool_buffer *found = take_idle(kind, bytes, device);
  if (found && found->bytes >= bytes) {
    *buffer = found;
    return MAPWISE_OK;
  }
  if (found)
    destroy(found);
  return create(buffer, kind, bytes, device);
}

void pool_give_back(struct pool_buffer *buffer) {
  if (!buffer)
    return;
  pthread_mutex_lock(&lock);
  bool keep = idle_bytes[buffer->kind] + buffer->bytes <= idle_limit[buffer->kind];
  if (keep) {
    idle_bytes[buffer->kind] += buffer->bytes;
    buffer->next = idle;
    idle = buffer;
  }
  pthread_mutex_unlock(&lock);
  if (!keep)
    destroy(buffer);
}

void mapwise_release_buffers(void) {
  pthread_mutex_lock(&lock);
  struct pool_buffer *buffer = idle;
  idle = NULL;
  idle_bytes[PINNED_MEMORY] = idle_bytes[DEVICE_MEMORY] = 0;
  pthread_mutex_unlock(&lock);
  while (buffer) {
    struct pool_buffer *next = buffer->next;
    destroy(buffer);
    buffer = next;
  }
}
