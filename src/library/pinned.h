#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes lie in a block from mapwise_pinned_alloc(). */
bool is_pinned(const void *memory, size_t bytes);
