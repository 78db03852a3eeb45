/* The host offload device loads its code from a file in /tmp, which the runtime never removes. */
#pragma once

#include <stdbool.h>

bool is_image_path(const char *path);

/* The path of an image that this process has loaded and that is still on disk, or NULL. */
const char *image_file_find_new(void);
