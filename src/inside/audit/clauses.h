/* What a directive's clauses say about the data that they name. Needs the lock. */
#pragma once

#include "inside/audit/buffers.h"

/* Before the runtime acts on them, and perhaps aborts or damages the heap. */
void clauses_check(const struct construct *construct);

/* Notes which of them rely on data that another clause has mapped. For a directive that maps, that
 * is known only once the runtime has acted. */
void clauses_link(const struct construct *construct);

void clauses_note_ranges(const struct construct *construct);

/* The site of the clause, or call, that releases a buffer. */
struct site_record *clause_releasing(const struct construct *construct,
                                     const struct device_buffer *buffer);
