/* The host offload device loads its code from a file in /tmp, which the runtime never removes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct image_file {
  const char *path;
  uintptr_t load_address;
};

/* Finds an image that this process has loaded and that is still on disk. */
bool image_file_find_new(struct image_file *file);
void image_file_remove(const struct image_file *file);
