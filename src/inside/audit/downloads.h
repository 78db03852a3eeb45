/* What a download brings, and what it destroys. Needs the lock. */
#pragma once

#include "inside/audit/arrays.h"
#include "inside/audit/buffers.h"

struct download {
  const struct transfer *transfer;
  struct device_buffer *buffer; /* NULL for memory that the audit does not follow. */
  struct live_array *array;     /* NULL unless it goes to the program's host memory. */
  struct step_record *step;
  stack_id stack;
  bool is_between_copies; /* It goes to the host range that the buffer is a copy of. */
};

/* Before the copy. Returns the host range that gets new values. */
struct span download_begins(const struct download *download);
