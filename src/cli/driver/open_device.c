#include "cli/common/numbers.h"
#include "cli/driver/commands.h"

#include <mapwise/meter.h>
#include <omp.h>

bool open_device(const char *number, struct device *device, GError **error) {
  size_t chosen = 0;
  if (number && !parse_count("--device", number, 0, INT_MAX, &chosen, error))
    return false;
  const char *offload = g_getenv("OMP_TARGET_OFFLOAD");
  if (offload && g_ascii_strcasecmp(offload, "disabled") == 0)
    return set_error(error,
                     "OMP_TARGET_OFFLOAD=%s turns offloading off, so there is nothing to "
                     "measure; unset it",
                     offload);

  mapwise_meter meter;
  mapwise_status status = mapwise_meter_start(&meter);
  int count = status ? 0 : omp_get_num_devices();
  if (!status && chosen >= (size_t)count)
    return set_error(error, "there is no device %zu; the devices are 0 to %d, see 'mapwise list'",
                     chosen, count - 1);
  if (!status)
    status = device_open(number ? (int)chosen : device_default(), device);
  return !status || set_error(error, "%s", mapwise_status_message(status));
}
