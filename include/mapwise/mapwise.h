/* libmapwise: fast, measured data transfers for OpenMP target offload.
 *
 * Every function may be called from any thread, returns a status, and never exits.
 * A `device` is an OpenMP device number, such as omp_get_default_device(). */
#ifndef MAPWISE_MAPWISE_H
#define MAPWISE_MAPWISE_H

#include <mapwise/copy.h>
#include <mapwise/meter.h>
#include <mapwise/pinned.h>
#include <mapwise/status.h>
#include <mapwise/stream.h>

#endif
