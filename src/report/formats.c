#include "report/formats.h"

extern const struct format csv_format, markdown_format, html_format, sarif_format;

const struct format *const formats[] = {
    &table_format, &csv_format, &json_format, &markdown_format, &html_format, &sarif_format, NULL};
