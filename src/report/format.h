/* An output format. Each is one file in formats/, and one row in formats.c. */
#pragma once

#include "model/document.h"
#include "report/style.h"

struct format {
  const char *name, *extension;
  bool only_profiles;
  void (*write)(GString *out, const struct document *document, struct report_style style);
};
