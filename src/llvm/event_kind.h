/* The operations that the offload runtime reports. The names in comments are `struct event`'s. */
#pragma once

enum event_kind {
  EVENT_ALLOCATE,
  EVENT_RELEASE,
  EVENT_UPLOAD,
  EVENT_DOWNLOAD,
  EVENT_PEER_COPY, /* From `device` to `peer`, not through the host; `host` is the peer's memory. */
  EVENT_KERNEL,
  EVENT_IMAGE, /* Device code was loaded; `host` is its file's path on the host device, or NULL. */
};
