/* The host offload device loads its code from a file in /tmp, which the runtime never removes. */
#pragma once

#include <stdbool.h>

struct image_file {
  const char *path;
};

bool is_image_path(const char *path);

/* Finds an image that this process has loaded and that is still on disk. */
bool image_file_find_new(struct image_file *file);
void image_file_remove(const struct image_file *file);
