/* An audit build, as its records describe it, and patched copies of it. */
#pragma once

#include "source/build_record.h"
#include "source/edit.h"
#include "source/syntax.h"

/* A program or a shared library. */
struct linked_file {
  char *path;
  char *name; /* By which it is loaded, which may be a link. */
  const struct build_record *link;
  GPtrArray *records; /* All that it holds, the link's among them. */
};

struct audit_build {
  unsigned program_index; /* Of the word in the user's command that names the program. */
  GPtrArray *files;       /* Of struct linked_file; the program is the last. */
  GPtrArray *records;
  const char *clang;
};

/* Finds the audit build in a command, and refuses one whose sources are missing or changed. */
struct audit_build *build_find(char **command, const char *clang, GError **error);
/* The same refusal once the sources have been read, and their headers are known. */
bool build_check_headers(const struct audit_build *build, const struct program *program,
                         GError **error);

/* Builds a patched copy in `folder`, changes no other file, and returns the path of its program. */
char *build_patched(const struct audit_build *build, const struct program *program, GArray *edits,
                    const char *folder, GError **error);

/* `path` as seen from a record's folder. */
char *path_in(const struct build_record *record, const char *path);
