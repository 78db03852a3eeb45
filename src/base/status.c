#include <mapwise/status.h>

const char *mapwise_status_message(mapwise_status status) {
  switch (status) {
  case MAPWISE_OK:
    return "no error";
  case MAPWISE_INVALID_ARGUMENT:
    return "an argument is null or out of range, or arrays overlap";
  case MAPWISE_NO_DEVICE:
    return "there is no such offload device; build with -fopenmp-targets or --offload-arch, and "
           "check that OMP_TARGET_OFFLOAD is not 'disabled'";
  case MAPWISE_NO_HOST_MEMORY:
    return "the host is out of memory";
  case MAPWISE_NO_PINNED_MEMORY:
    return "pinned host memory could not be allocated; ask for less, or check free memory and "
           "'ulimit -l'";
  case MAPWISE_NO_DEVICE_MEMORY:
    return "the device is out of memory; ask for less, or set a smaller memory budget";
  case MAPWISE_BUDGET_TOO_SMALL:
    return "the memory budget does not hold one chunk; raise it, or ask for smaller chunks";
  case MAPWISE_NOT_MAPPED:
    return "the range does not lie within one mapping on the device";
  case MAPWISE_COPY_FAILED:
    return "the offload runtime failed to copy the data";
  case MAPWISE_STOPPED:
    return "the chunk function stopped the stream";
  case MAPWISE_TOOLS_DISABLED:
    return "OMP_TOOL turns off OpenMP's tool interface, so transfers cannot be seen; unset it";
  case MAPWISE_OTHER_TOOL:
    return "another OpenMP tool holds the tool interface, so transfers cannot be seen; unset "
           "OMP_TOOL_LIBRARIES, or do not link or preload that tool";
  case MAPWISE_NO_DEVICE_EVENTS:
    return "the offload runtime sends no OMPT device events, so transfers cannot be seen; link "
           "with the flags from 'pkg-config --libs mapwise', against LLVM 19 to 22";
  }
  return "unknown mapwise status";
}
