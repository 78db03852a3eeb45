/* What follows from the host's reads and writes: for the devices' copies, for the floor, and for
 * the downloads that brought the values. Needs the lock. */
#pragma once

#include "inside/audit/arrays.h"

/* Draws the conclusions from the accesses that the hooks have queued. */
void host_values_catch_up(void);

/* Records accesses as the hooks do. A read leaves stale bytes as they are. These need no lock. */
void host_values_read(struct span host);
void host_values_written(uintptr_t line, uint64_t bytes);

/* Another side has changed some bytes of a line, so the devices' copies are out of date, except
 * that of `current_device`. */
void outdate_buffers(uintptr_t line, uint64_t bytes, int current_device);

/* A download by `site` has brought new values within `hull`. */
void deliveries_add(struct live_array *array, struct span hull, struct site_record *site,
                    struct step_record *step);

/* Some of those were sent to a device before the host read them. */
void deliveries_resent(const struct live_array *array, struct span hull, size_t bytes);

/* Code without hooks may have read them. */
void deliveries_maybe_read(const struct live_array *array);

/* At the end of the array's life. */
void deliveries_settle(const struct live_array *array);
