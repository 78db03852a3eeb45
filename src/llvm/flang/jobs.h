/* Runs the programs that one Fortran build takes. A command is an array of its own strings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct fortran_build {
  char *flang, *clang;
  const char *folder; /* With the audit's library and passes. */
  char *scratch;      /* A folder for the files between the steps. */
  int status;         /* Of the program that failed; it has said why. */
};

/* The list of words ends with NULL. */
G_GNUC_NULL_TERMINATED GPtrArray *command_new(const char *word, ...);
G_GNUC_NULL_TERMINATED void command_add(GPtrArray *command, ...);
void command_add_all(GPtrArray *command, const GPtrArray *words);

/* These fail with an error, or with `build->status` set. */
bool command_run(struct fortran_build *build, const GPtrArray *command, GError **error);
bool command_run_flang(struct fortran_build *build, const GPtrArray *command, GError **error);
/* For a step that would repeat another's warnings: its messages are shown only if it fails. */
bool command_run_quietly(struct fortran_build *build, const GPtrArray *command, GError **error);
/* Runs Clang with these arguments, and with those of an audit build. */
bool command_run_clang(struct fortran_build *build, const GPtrArray *arguments, GError **error);
/* The commands that Flang's driver would run for its own. */
GPtrArray *command_jobs(struct fortran_build *build, const GPtrArray *command, GError **error);
