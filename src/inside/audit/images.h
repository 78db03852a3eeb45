/* Device images as they are loaded, and the declare-target variables in them. Needs the lock. */
#pragma once

#include "inside/trace/subscriber.h"

void images_note_library(const struct offload_library *library);
void images_note_image(int device, const char *path);
