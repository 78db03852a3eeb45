/* The workloads' loops as `pipelined` runs them: four elements a thread, on a tuned grid. */
#pragma once

#include "variants/launch_grid.h"
#include "workloads/workload.h"

/* One step on packed operands, which are present on the device. It returns what the workload's
 * `minimal` would. A reduction's result passes through `scalar`, which is pinned: a copy to
 * pageable memory would hold up every other thread's launches until the kernel before it has
 * finished. */
typedef uint64_t vector_kernel(const struct operands *on, struct launch_grid grid,
                               uint64_t *scalar);

/* NULL for a workload that has none. */
vector_kernel *vector_kernel_of(const struct workload *workload);
