/* Measured byte and copy counts around a piece of code. */
#ifndef MAPWISE_METER_H
#define MAPWISE_METER_H

#include <mapwise/status.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mapwise_counts {
  uint64_t h2d_bytes, d2h_bytes;
  uint64_t h2d_transfers, d2h_transfers;
  uint64_t allocations, kernels;
} mapwise_counts;

/* Counts all threads and devices of the process. Meters may nest and need no clean-up. */
typedef struct mapwise_meter {
  mapwise_counts at_start;
} mapwise_meter;

/* Both fail, with the cause, wherever transfers would go unseen. */
mapwise_status mapwise_meter_start(mapwise_meter *meter);
mapwise_status mapwise_meter_read(const mapwise_meter *meter, mapwise_counts *since_start);

#ifdef __cplusplus
}
#endif

#endif
