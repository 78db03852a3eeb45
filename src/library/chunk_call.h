#pragma once

#include "library/stream.h"

/* Calls the stream's chunk function with its device as the default device, and waits for every
 * task that the function leaves behind. */
mapwise_status call_chunk_function(const struct stream *stream, const mapwise_chunk *chunk);
