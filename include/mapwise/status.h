/* What a libmapwise call returns. */
#ifndef MAPWISE_STATUS_H
#define MAPWISE_STATUS_H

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
