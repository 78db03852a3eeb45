#include "cli/commands.h"
#include "cli/common/output.h"

#include <malloc.h>

/* The commands that need the offload runtime live in a program of their own. */
static int pass_to_driver(int argc, char **argv, GError **error) {
  return run_private_program("mapwise-driver", argc, argv, error);
}

static const struct {
  const char *name, *summary;
  command_function *run;
} commands[] = {
    {"run", "run one workload under one variant; the word may be left out", pass_to_driver},
    {"compare", "run variants side by side", pass_to_driver},
    {"sweep", "compare along one axis, and show where the winner changes", pass_to_driver},
    {"list", "show the workloads, variants and devices", pass_to_driver},
    {"show", "print the code that the driver runs for a workload and a variant", pass_to_driver},
    {"doctor", "check that offload and measuring work here", pass_to_driver},
    {"trace", "show what any program moves, for each map clause", trace_command},
    {"cc", "compile C for an audit", compiler_command},
    {"c++", "compile C++ for an audit", compiler_command},
    {"fc", "compile Fortran for an audit, or for a trace without a GPU", fortran_command},
    {"audit", "show what each mapped element was used for, and the clause to write", audit_command},
    {"fix", "write a checked patch that cuts an audit build's transfers", fix_command},
    {"boost", "run a program as it is, with faster copies", boost_command},
    {"report", "show or merge saved profiles and results", report_command},
    {"diff", "show what changed between two profiles", diff_command},
};

static GString *help_text(void) {
  GString *text =
      g_string_new("Usage: mapwise COMMAND [OPTION...]\n\n"
                   "Measures what OpenMP map clauses copy, and shows what they should be.\n\n");
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    g_string_append_printf(text, "  %-9s %s\n", commands[i].name, commands[i].summary);
  return g_string_append(text,
                         "\n'mapwise COMMAND --help' lists a command's options; "
                         "'mapwise --version' shows the version.\nStart with 'mapwise compare'.\n");
}

static int dispatch(int argc, char **argv, GError **error) {
  if (argc == 3 && strcmp(argv[1], "help") == 0) {
    argv[1] = argv[2];
    argv[2] = "--help";
  }
  const char *first = argc > 1 ? argv[1] : "--help";
  bool help = g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, first);
  if (help || strcmp(first, "--version") == 0) {
    g_autoptr(GString) text = help ? help_text() : g_string_new("mapwise " MAPWISE_VERSION "\n");
    write_output(NULL, text, error);
    return EXIT_FINE;
  }
  if (*first == '-') {
    argv[0] = "run";
    return pass_to_driver(argc, argv, error);
  }
  const char *names[G_N_ELEMENTS(commands) + 1] = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
    names[i] = commands[i].name;
  size_t chosen = 0;
  if (!choose_name("command", first, names, &chosen, error))
    return EXIT_TROUBLE;
  return commands[chosen].run(argc - 1, argv + 1, error);
}

int main(int argc, char **argv) {
  /* Documents are millions of small blocks, and sweeping up its fast bins slows glibc down. */
  mallopt(M_MXFAST, 0);
  return run_command(dispatch, argc, argv);
}
