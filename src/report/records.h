/* Writes CSV. A record's cells are set by their columns' names, and the others stay blank. */
#pragma once

#include <glib.h>
#include <mapwise/meter.h>
#include <stdbool.h>
#include <stdint.h>

struct records {
  GString *out;
  const char *const *columns; /* They end with NULL. */
  size_t next;                /* The first column of this record that is not written yet. */
};

/* Writes the header. */
struct records records_begin(GString *out, const char *const *columns);

/* Cells must be set in the order of the columns. Any other name is a bug, and aborts. */
void record_text(struct records *records, const char *column, const char *text);
void record_count(struct records *records, const char *column, uint64_t count);
void record_integer(struct records *records, const char *column, int64_t integer);
void record_real(struct records *records, const char *column, double real);
void record_flag(struct records *records, const char *column, bool flag);
void record_end(struct records *records);

#define COUNT_COLUMNS                                                                              \
  "h2d_bytes", "d2h_bytes", "h2d_transfers", "d2h_transfers", "allocations", "kernels"
void record_counts(struct records *records, const mapwise_counts *counts);
