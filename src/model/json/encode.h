/* Turns the model's structs into JSON, as their schemas say. */
#pragma once

#include "model/document.h"

#include <jansson.h>

json_t *encode(const struct schema *schema, const void *instance);
json_t *encode_document(const struct document *document);

/* Appends a value's text, with Jansson's `flags`. */
void append_json(GString *out, const json_t *value, size_t flags);
/* The same, as the whole of a file. */
void write_json_file(GString *out, const json_t *value);
