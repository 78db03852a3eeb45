/* `mapwise cc` and `mapwise c++`: Clang, with what an audit needs. */
#include "cli/commands.h"
#include "cli/common/output.h"
#include "llvm/compiler/audit_flags.h"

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
                    "  mapwise cc -O2 app.c -o app\n  make CC='mapwise cc' CXX='mapwise c++'\n",
                    argv[0]);
    return write_output(NULL, help, error) && argc > 1 ? EXIT_FINE : EXIT_TROUBLE;
  }
  g_autofree char *folder = private_file(".");
  g_autoptr(GPtrArray) arguments = audit_arguments(argv + 1, cplusplus, folder, error);
  if (!arguments)
    return EXIT_TROUBLE;
  if (cplusplus)
    g_ptr_array_insert(arguments, 0, g_strdup("--driver-mode=g++"));
  g_ptr_array_insert(arguments, 0, g_strdup(MAPWISE_CLANG));
  execv(MAPWISE_CLANG, (char **)arguments->pdata);

  /* An unpacked archive may be on a machine that has Clang somewhere else. */
  g_autofree char *clang = g_strdup_printf("clang-%d", __clang_major__);
  g_free(g_steal_pointer(&arguments->pdata[0]));
  arguments->pdata[0] = g_strdup(clang);
  execvp(clang, (char **)arguments->pdata);
  return set_error(error, "an audit build needs %s, which is not installed here", clang);
}
