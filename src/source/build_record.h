/* The compiler wrapper writes each command into what that command makes, so that an audit build
 * says how to build it again. A record travels with its object through archives and links. */
#pragma once

#include "text/error.h"

struct build_record {
  char *folder;
  char **arguments; /* Clang's, without its own name. */
  char **sources;   /* The arguments that are C or C++ files. */
  char **hashes;    /* Of their contents. */
};

/* Adds to Clang's arguments, which end with NULL, those that store the record. */
void build_record_add(GPtrArray *arguments);

/* The distinct records in a program, library or object; none if it cannot be read. */
GPtrArray *build_records_of(const char *path);

bool build_record_links(const struct build_record *record);
/* The value of -o, or NULL. */
const char *build_record_output(const struct build_record *record);

/* NULL if the file cannot be read. */
char *hash_of_file(const char *path);
