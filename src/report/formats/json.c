/* The saved document itself. */
#include "model/json/encode.h"
#include "report/format.h"

static void write_json(GString *out, const struct document *document, struct report_style style) {
  json_auto_t *json = encode_document(document);
  write_json_file(out, json);
}

const struct format json_format = {"json", "json", .write = write_json};
