/* Where a command's report goes, and in which format. */
#pragma once

#include "report/formats.h"

typedef struct destination {
  char *format_name, *path; /* As given in --format and -o, or NULL. */
  const struct format *format;
  struct report_style style;
} destination_t;

void destination_clear(struct destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(destination_t, destination_clear)

/* The help for --format. `of_profiles` adds the formats that only a profile has. */
const char *format_help(bool of_profiles);

#define DESTINATION_OPTIONS(destination, of_profiles)                                              \
  TEXT_OPTION("format", 0, &(destination).format_name, format_help(of_profiles), "F"),             \
      TEXT_OPTION("output", 'o', &(destination).path, "Write to FILE (standard output)", "FILE")
#define ALL_OPTION(destination)                                                                    \
  FLAG_OPTION("all", &(destination).style.everything, "List every clause and finding")

/* Settles the format, from the file's extension if none is named, and checks that the file can be
 * written, so that no long run ends in a failure that was plain at its start. */
bool destination_prepare(struct destination *destination, bool is_profile, GError **error);
bool destination_write(const struct destination *destination, const struct document *document,
                       GError **error);

/* The table format where the extension names no format. `path` may be NULL. */
const struct format *format_from_extension(const char *path);

bool check_writable(const char *path, GError **error);

/* Refuses to replace one of `inputs`, which end with NULL, with a report. Either may be NULL. */
bool check_not_input(const char *path, char **inputs, GError **error);

/* Refuses two outputs that are one file. Either may be NULL. */
bool check_distinct(const char *first, const char *second, GError **error);

/* Writes to standard output if `path` is NULL or "-". A failed write leaves an existing file as it
 * was. */
bool write_output(const char *path, const GString *text, GError **error);

bool wants_colour(int descriptor);
