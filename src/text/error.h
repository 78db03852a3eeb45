/* Errors that are only ever shown to the user, so they need no codes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Always false, so that a function can fail in one statement. */
#define set_error(error, ...)                                                                      \
  (g_set_error(error, g_quark_from_static_string("mapwise"), 0, __VA_ARGS__), false)
