/* Device images as they are loaded, and the declare-target variables in them. Needs the lock. */
#pragma once

#include "inside/trace/subscriber.h"

void images_note_library(const struct offload_library *library);
void images_note_image(int device, const char *path);

/* The symbol of the `declare target link` variable that begins at a host address, or NULL. */
const char *images_link_variable(uintptr_t host);

/* Whether a host function is declared as `indirect`, so that a kernel may call it by address. */
bool images_is_indirect(uintptr_t function);

/* An image's hooks work if its read of this address reaches the library, which sets the flag. */
extern const char self_test_address[];
extern _Thread_local bool self_test_passed;
