/* The host offload device loads its code from a file in /tmp, which the runtime never removes. */
#pragma once

#include <stdbool.h>
#include <string.h>

static inline bool is_image_path(const char *path) {
  static const char prefix[] = "/tmp/tmpfile_";
  return strncmp(path, prefix, strlen(prefix)) == 0;
}
