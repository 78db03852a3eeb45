#include "inside/audit/floor.h"

unsigned floor_devices;

void floor_forget(struct span host) {
  FOR_EACH_LINE(line, host)
    floor_values_change(line.at, line.bytes);
}
