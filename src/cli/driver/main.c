#include "cli/driver/commands.h"

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    command_function *run;
  } commands[] = {{"run", run_one_command}, {"compare", compare_command},
                  {"sweep", sweep_command}, {"list", list_command},
                  {"show", show_command},   {"doctor", doctor_command}};
  for (size_t i = 0; i < G_N_ELEMENTS(commands) && argc > 1; i++)
    if (strcmp(argv[1], commands[i].name) == 0)
      return run_command(commands[i].run, argc - 1, argv + 1);
  complain("this program is part of mapwise; see 'mapwise --help'");
  return EXIT_TROUBLE;
}
