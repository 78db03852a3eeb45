/* Reads saved profiles and results. */
#pragma once

#include "model/document.h"

/* "-" is standard input. The error names the file and what is wrong with it. */
bool document_load(const char *path, struct document *document, GError **error);
/* The same for a file's text. */
bool document_parse(GString *text, struct document *document, GError **error);
