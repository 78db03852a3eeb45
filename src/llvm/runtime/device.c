#include "llvm/runtime/device.h"

#include <omp.h>
#include <pthread.h>

void __tgt_rtl_init(void);

/* Also the host's device number. Asking the runtime costs two symbol look-ups each time. */
static _Atomic int device_count;

mapwise_status device_check(int device) {
  /* In a program without target code the runtime is not set up, and crashes when it is asked. */
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, __tgt_rtl_init);
  if (device >= device_count)
    device_count = omp_get_num_devices();
  return device >= 0 && device < device_count ? MAPWISE_OK : MAPWISE_NO_DEVICE;
}

mapwise_status device_copy(bool upload, void *device_memory, void *host, size_t bytes, int device) {
  int initial = omp_get_initial_device();
  int failed = upload ? omp_target_memcpy(device_memory, host, bytes, 0, 0, device, initial)
                      : omp_target_memcpy(host, device_memory, bytes, 0, 0, initial, device);
  return failed ? MAPWISE_COPY_FAILED : MAPWISE_OK;
}
