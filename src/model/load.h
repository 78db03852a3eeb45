/* Reads saved profiles and results. */
#pragma once

#include "model/document.h"

enum { LARGEST_DOCUMENT_MIB = 256 };

/* "-" is standard input. The error names the file and what is wrong with it. */
json_t *document_load(const char *path, GError **error);

/* Checks a parsed document's format, version and fields. */
bool document_check(const json_t *document, GError **error);

/* A text file's contents, without a byte order mark. */
GString *text_file_read(const char *path, GError **error);
