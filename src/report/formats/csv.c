/* Records for a spreadsheet. */
#include "report/format.h"
#include "report/views.h"

static void write_csv(GString *out, const struct document *document, struct report_style style) {
  write_records(out, document);
}

const struct format csv_format = {"csv", "csv", .write = write_csv};
