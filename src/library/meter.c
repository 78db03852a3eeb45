#include "llvm/runtime/device.h"
#include "llvm/runtime/recorder.h"

#include <dlfcn.h>
#include <omp.h>

/* For a program that links libmapwise.a without the stand-in libomp.so: the runtime cannot find
 * that name through the program's rpath, but this can, and does so before the runtime starts.
 * The loader takes the rpath from the return address, hence no tail call. */
__attribute__((constructor(0), disable_tail_calls)) static void help_runtime_find_ompt(void) {
  dlopen("libomp.so", RTLD_LAZY);
}

static mapwise_status read_totals(mapwise_counts *totals) {
  mapwise_status status = device_check(0);
  if (status)
    return status;
  /* The runtime looks for tools, and may start its devices, only when it is first needed. */
  omp_get_max_threads();
  omp_target_is_present(totals, 0);
  status = active_recorder()->status();
  if (!status)
    active_recorder()->read_counts(totals);
  return status;
}

mapwise_status mapwise_meter_start(mapwise_meter *meter) {
  return meter ? read_totals(&meter->at_start) : MAPWISE_INVALID_ARGUMENT;
}

mapwise_status mapwise_meter_read(const mapwise_meter *meter, mapwise_counts *since_start) {
  if (!meter || !since_start)
    return MAPWISE_INVALID_ARGUMENT;
  mapwise_counts now = {0};
  mapwise_status status = read_totals(&now);
  if (status)
    return status;
  const mapwise_counts *start = &meter->at_start;
  *since_start = (mapwise_counts){
      now.h2d_bytes - start->h2d_bytes,         now.d2h_bytes - start->d2h_bytes,
      now.h2d_transfers - start->h2d_transfers, now.d2h_transfers - start->d2h_transfers,
      now.allocations - start->allocations,     now.kernels - start->kernels};
  return MAPWISE_OK;
}
