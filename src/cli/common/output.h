/* Where a command's report goes, and in which format. */
#pragma once

#include "report/report.h"

struct destination {
  char *format, *path; /* As given in --format and -o, or NULL. */
  struct report_style style;
};

#define DESTINATION_OPTIONS(destination, formats)                                                  \
  TEXT_OPTION("format", 0, &(destination).format, formats " (by the extension of -o, else table)", \
              "F"),                                                                                \
      TEXT_OPTION("output", 'o', &(destination).path, "Write to FILE (standard output)", "FILE")
#define ALL_OPTION(destination)                                                                    \
  FLAG_OPTION("all", &(destination).style.everything, "List every clause and finding")

/* Settles the format, from the file's extension if none is named, and checks that the file can be
 * written, so that no long run ends in a failure that was plain at its start. */
bool destination_prepare(struct destination *destination, bool allow_sarif, GError **error);
bool destination_write(const struct destination *destination, const json_t *document,
                       GError **error);

/* "table" where the extension names no format. `path` may be NULL. */
const char *format_from_extension(const char *path);

bool check_writable(const char *path, GError **error);

/* Refuses to replace one of `inputs`, which end with NULL, with a report. `path` may be NULL. */
bool check_not_input(const char *path, char **inputs, GError **error);

/* Writes to standard output if `path` is NULL. A failed write leaves an existing file as it was. */
bool write_output(const char *path, const GString *text, GError **error);

bool wants_colour(int descriptor);
