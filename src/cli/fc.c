/* `mapwise fc`: Flang, with what an audit and the host offload device need. */
#include "cli/commands.h"
#include "cli/common/output.h"
#include "llvm/flang/flang.h"

int fortran_command(int argc, char **argv, GError **error) {
  if (argc == 1 || (argc == 2 && strcmp(argv[1], "--help") == 0)) {
    g_autoptr(GString) help = g_string_new(
        "Usage:\n  mapwise fc FLANG-ARGUMENT...\n\n"
        "Stands in for the Fortran compiler, and makes a build that 'mapwise audit' and\n"
        "'mapwise trace' can run without a GPU. It adds the OpenMP flags, and turns any GPU's\n"
        "into the host offload device's. For example:\n\n"
        "  mapwise fc -O2 app.f90 -o app\n  make FC=mapwise-fc CC=mapwise-cc\n\n"
        "It runs Flang " G_STRINGIFY(
            __clang_major__) ", of the LLVM version that built mapwise.\n");
    return write_output(NULL, help, error) && argc > 1 ? EXIT_FINE : EXIT_TROUBLE;
  }
  g_autofree char *folder = private_file(".");
  int status = flang_build(argv + 1, folder, error);
  return status < 0 ? EXIT_TROUBLE : status;
}
