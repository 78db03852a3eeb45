/* Copies between any host memory and a device, at close to the speed of pinned memory.
 * The data has arrived when a call returns. */
#ifndef MAPWISE_COPY_H
#define MAPWISE_COPY_H

#include <mapwise/status.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of omp_target_memcpy(). */
mapwise_status mapwise_copy_to_device(void *device_memory, const void *host, size_t bytes,
                                      int device);
mapwise_status mapwise_copy_from_device(void *host, const void *device_memory, size_t bytes,
                                        int device);

/* In place of `target update to(...)` and `from(...)`. The bytes must lie within one mapping and
 * hold no attached pointers; they are copied as they are. */
mapwise_status mapwise_update_to(const void *host, size_t bytes, int device);
mapwise_status mapwise_update_from(void *host, size_t bytes, int device);

#ifdef __cplusplus
}
#endif

#endif
