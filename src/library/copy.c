#include "library/device_copy.h"
#include "library/pinned.h"
#include "library/pool.h"
#include "llvm/runtime/device.h"

#include <mapwise/copy.h>
#include <omp.h>

static mapwise_status copy(bool upload, const void *device_memory, const void *host, size_t bytes,
                           int device, struct library_call call) {
  mapwise_status status = device_check(device);
  if (status || bytes == 0)
    return status;
  if (!device_memory || !host || bytes > PTRDIFF_MAX)
    return MAPWISE_INVALID_ARGUMENT;

  struct copy_request request = {upload, {(char *)host, 1, 1}, (char *)device_memory, bytes, device,
                                 call};
  struct copy_plan plan =
      plan_copy(bytes, is_pinned(host, bytes) ? HOST_PINNED : HOST_PAGEABLE, 0, 0);
  struct pool_buffer *pinned;
  active_recorder()->enter_library(call);
  status = pool_take(&pinned, PINNED_MEMORY, plan.pinned_bytes, device);
  if (!status)
    status = device_copy_as_planned(request, plan, pinned ? pinned->data : NULL);
  pool_give_back(pinned);
  active_recorder()->leave_library();
  return status;
}

static mapwise_status update(bool upload, const char *host, size_t bytes, int device,
                             struct library_call call) {
  mapwise_status status = device_check(device);
  if (status || bytes == 0)
    return status;
  if (!host || bytes > PTRDIFF_MAX)
    return MAPWISE_INVALID_ARGUMENT;
  char *first = omp_get_mapped_ptr(host, device);
  char *last = omp_get_mapped_ptr(host + bytes - 1, device);
  if (!first || !last || (uintptr_t)last - (uintptr_t)first != bytes - 1)
    return MAPWISE_NOT_MAPPED;
  return copy(upload, first, host, bytes, device, call);
}

mapwise_status mapwise_copy_to_device(void *device_memory, const void *host, size_t bytes,
                                      int device) {
  return copy(true, device_memory, host, bytes, device, THIS_CALL);
}

mapwise_status mapwise_copy_from_device(void *host, const void *device_memory, size_t bytes,
                                        int device) {
  return copy(false, device_memory, host, bytes, device, THIS_CALL);
}

mapwise_status mapwise_update_to(const void *host, size_t bytes, int device) {
  return update(true, host, bytes, device, THIS_CALL);
}

mapwise_status mapwise_update_from(void *host, size_t bytes, int device) {
  return update(false, host, bytes, device, THIS_CALL);
}
