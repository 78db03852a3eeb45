#include "report/records.h"

#include "report/page.h"

#include <inttypes.h>

struct records records_begin(GString *out, const char *const *columns) {
  g_autofree char *header = g_strjoinv(",", (char **)columns);
  g_string_append_printf(out, "%s\n", header);
  return (struct records){out, columns};
}

/* Moves to the start of a column's cell, or for NULL past the last one. */
static GString *seek(struct records *records, const char *column) {
  for (; records->columns[records->next]; records->next++) {
    if (records->next > 0)
      g_string_append_c(records->out, ',');
    if (g_strcmp0(records->columns[records->next], column) == 0) {
      records->next++;
      return records->out;
    }
  }
  g_assert_null(column);
  return records->out;
}

void record_text(struct records *records, const char *column, const char *text) {
  g_autofree char *safe = printable(text);
  g_autoptr(GString) cell = g_string_new(safe);
  /* A spreadsheet would run it as a formula. */
  char first = safe[strspn(safe, " ")];
  if (first && strchr("=+-@", first))
    g_string_prepend_c(cell, '\'');
  g_string_replace(cell, "\"", "\"\"", 0);
  g_string_append_printf(seek(records, column), strpbrk(cell->str, "\",;") ? "\"%s\"" : "%s",
                         cell->str);
}

void record_count(struct records *records, const char *column, uint64_t count) {
  g_string_append_printf(seek(records, column), "%" PRIu64, count);
}

void record_integer(struct records *records, const char *column, int64_t integer) {
  g_string_append_printf(seek(records, column), "%" PRId64, integer);
}

void record_real(struct records *records, const char *column, double real) {
  g_string_append_printf(seek(records, column), "%.15g", real);
}

void record_flag(struct records *records, const char *column, bool flag) {
  g_string_append(seek(records, column), flag ? "true" : "false");
}

void record_end(struct records *records) {
  g_string_append_c(seek(records, NULL), '\n');
  records->next = 0;
}

void record_counts(struct records *records, const mapwise_counts *counts) {
  record_count(records, "h2d_bytes", counts->h2d_bytes);
  record_count(records, "d2h_bytes", counts->d2h_bytes);
  record_count(records, "h2d_transfers", counts->h2d_transfers);
  record_count(records, "d2h_transfers", counts->d2h_transfers);
  record_count(records, "allocations", counts->allocations);
  record_count(records, "kernels", counts->kernels);
}
