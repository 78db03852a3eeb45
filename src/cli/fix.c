/* `mapwise fix` needs libclang, which is slow to load, so it is a program of its own. */
#include "cli/commands.h"

int fix_command(int argc, char **argv, GError **error) {
  return run_private_program("mapwise-fix", argc, argv, error);
}
