/* Reads a text file that a user names. */
#pragma once

#include <glib.h>

enum { LARGEST_FILE_MIB = 256 };

/* Its contents, without a byte order mark. "-" is standard input. */
GString *text_file_read(const char *path, GError **error);
