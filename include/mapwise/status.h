/* What a libmapwise call returns. */
#ifndef MAPWISE_STATUS_H
#define MAPWISE_STATUS_H

/* The library brings its own LLVM's offload runtime, and a process with two of them crashes. */
#if defined(MAPWISE_LLVM) && defined(__clang__) && defined(_OPENMP) &&                             \
    __clang_major__ != MAPWISE_LLVM
#error "libmapwise was built with another version of Clang; build both with the same one"
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mapwise_status {
  MAPWISE_OK = 0,
  MAPWISE_INVALID_ARGUMENT,
  MAPWISE_NO_DEVICE,
  MAPWISE_NO_HOST_MEMORY,
  MAPWISE_NO_PINNED_MEMORY,
  MAPWISE_NO_DEVICE_MEMORY,
  MAPWISE_BUDGET_TOO_SMALL,
  MAPWISE_NOT_MAPPED,
  MAPWISE_COPY_FAILED,
  MAPWISE_STOPPED,
  MAPWISE_TOOLS_DISABLED,
  MAPWISE_OTHER_TOOL,
  MAPWISE_NO_DEVICE_EVENTS
} mapwise_status;

/* One sentence with the cause and, where there is one, the cure. Never NULL. */
const char *mapwise_status_message(mapwise_status status);

#ifdef __cplusplus
}
#endif

#endif
