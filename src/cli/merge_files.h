/* Reads many saved files into one document, on all cores. */
#pragma once

#include "model/document.h"

/* A single file comes back as it is. The error is that of the first file that has one. */
bool merge_files(char **paths, size_t count, struct document *merged, GError **error);
