#include "workloads/workload.h"

#include "base/basics.h"

extern const struct workload vecadd, saxpy, dot, copy, reverse, tile, stencil;

const struct workload *const workloads[] = {&vecadd,  &saxpy, &dot,    &copy,
                                            &reverse, &tile,  &stencil};
const size_t workload_count = COUNT_OF(workloads);
