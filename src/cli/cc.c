/* `mapwise cc` and `mapwise c++`: Clang, with what an audit needs. */
#include "cli/commands.h"
#include "cli/common/output.h"
#include "source/build_record.h"
#include "llvm/compiler/audit_flags.h"
#include "llvm/compiler/clang.h"

#include <errno.h>
#include <unistd.h>

int compiler_command(int argc, char **argv, GError **error) {
  bool cplusplus = strcmp(argv[0], "c++") == 0;
  if (argc == 1 || (argc == 2 && strcmp(argv[1], "--help") == 0)) {
    g_autoptr(GString) help = g_string_new(NULL);
    g_string_printf(help,
                    "Usage:\n  mapwise %s CLANG-ARGUMENT...\n\n"
                    "Stands in for the compiler, and makes a build for 'mapwise audit'. It adds "
                    "the OpenMP flags,\n"
                    "and turns any GPU's into the host offload device's. For example:\n\n"
                    "  mapwise cc -O2 app.c -o app\n  make CC=mapwise-cc CXX=mapwise-c++\n\n"
                    "It runs Clang %d, the version that built mapwise.\n",
                    argv[0], __clang_major__);
    return write_output(NULL, help, error) && argc > 1 ? EXIT_FINE : EXIT_TROUBLE;
  }
  g_autofree char *folder = private_file(".");
  g_autoptr(GPtrArray) arguments = audit_arguments(argv + 1, cplusplus, folder, error);
  if (!arguments || !clang_check_inputs((char **)arguments->pdata, error))
    return EXIT_TROUBLE;
  char *clang = clang_find(error);
  if (!clang)
    return EXIT_TROUBLE;
  if (cplusplus)
    g_ptr_array_insert(arguments, 0, g_strdup("--driver-mode=g++"));
  build_record_add(arguments);
  g_ptr_array_insert(arguments, 0, clang);
  execv(clang, (char **)arguments->pdata);
  set_error(error, "cannot run %s: %s", clang, g_strerror(errno));
  return EXIT_TROUBLE;
}
