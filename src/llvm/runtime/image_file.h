/* Finds the file from which the host offload device has just loaded its code. */
#pragma once

/* The path of an image that this process has loaded and that is still on disk, or NULL. */
const char *image_file_find_new(void);
