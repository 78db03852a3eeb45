/* What all commands share: exit statuses, errors and option parsing. */
#pragma once

#include "text/error.h"
#include "text/names.h"

enum { EXIT_FINE = 0, EXIT_FOUND = 1, EXIT_TROUBLE = 2 };

/* argv[0] is the command's name. Returns an exit status, or sets `error` for EXIT_TROUBLE. */
typedef int command_function(int argc, char **argv, GError **error);

/* For a command to return: sets `error`, and is EXIT_TROUBLE. */
#define refuse(error, ...) ((void)set_error(error, __VA_ARGS__), EXIT_TROUBLE)

/* Runs a command and prints its error, if any. */
int run_command(command_function *command, int argc, char **argv);

/* Prints "mapwise: " and a line on standard error. */
G_GNUC_PRINTF(1, 2) void complain(const char *format, ...);

enum operands_kind { NO_OPERANDS, FILE_OPERANDS, PROGRAM_OPERANDS };

struct command_syntax {
  const char *operands, *summary;
  enum operands_kind kind;
  const GOptionEntry *options[4]; /* Up to three tables. */
};

/* Takes the options out of the arguments and leaves the operands, from argv[1] on. Prints the help
 * and exits for --help. */
bool parse_options(const struct command_syntax *syntax, int *argc, char ***argv, GError **error);

/* Text options are declared as file names, which GLib passes on byte for byte in any locale. */
#define TEXT_OPTION(name, letter, variable, help, value)                                           \
  {name, letter, 0, G_OPTION_ARG_FILENAME, variable, help, value}
#define LIST_OPTION(name, variable, help, value)                                                   \
  {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, help, value}
#define FLAG_OPTION(name, variable, help) {name, 0, 0, G_OPTION_ARG_NONE, variable, help, NULL}

/* The path of a file in the installation's lib/mapwise. */
char *private_file(const char *name);

/* Hands a command over to a program in lib/mapwise. It returns only if that cannot be run. */
int run_private_program(const char *name, int argc, char **argv, GError **error);
