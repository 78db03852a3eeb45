#include "cli/common/cli.h"

#include "cli/common/output.h"
#include "report/page.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

void complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *safe = printable(text);
  (void)fprintf(stderr, "mapwise: %s\n", safe);
}

int run_command(command_function *command, int argc, char **argv) {
  g_autoptr(GError) error = NULL;
  int status = command(argc, argv, &error);
  if (error)
    complain("%s", error->message);
  return error ? EXIT_TROUBLE : status;
}

static bool reject_option(const struct command_syntax *syntax, const char *argument,
                          GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (const GOptionEntry *const *table = syntax->options; *table; table++)
    for (const GOptionEntry *option = *table; option->long_name; option++)
      g_ptr_array_add(names, g_strconcat("--", option->long_name, NULL));
  g_ptr_array_add(names, g_strdup("--help"));
  g_ptr_array_add(names, NULL);
  g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
  size_t index;
  return choose_name("option", name, (const char *const *)names->pdata, &index, error) &&
         set_error(error, "%s takes no value", name);
}

static bool check_operands(const struct command_syntax *syntax, int *argc, char **argv,
                           GError **error) {
  for (int i = 1; i < *argc; i++) {
    if (strcmp(argv[i], "--") == 0) {
      memmove((void *)&argv[i], (void *)&argv[i + 1], (size_t)((*argc)-- - i) * sizeof *argv);
      break;
    }
    if (argv[i][0] == '-' && argv[i][1])
      return reject_option(syntax, argv[i], error);
    if (syntax->kind == PROGRAM_OPERANDS)
      break;
  }
  return syntax->kind != NO_OPERANDS || *argc == 1 ||
         set_error(error, "unexpected argument '%s'; see 'mapwise %s --help'", argv[1], argv[0]);
}

bool parse_options(const struct command_syntax *syntax, int *argc, char ***argv, GError **error) {
  gboolean help = false;
  const GOptionEntry help_option[] = {
      {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL}, {0}};
  g_autofree char *name = g_strconcat("mapwise ", **argv, NULL);
  g_set_prgname(name);
  g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
  g_option_context_set_summary(context, syntax->summary);
  g_option_context_set_help_enabled(context, false);
  g_option_context_set_ignore_unknown_options(context, true);
  g_option_context_set_strict_posix(context, syntax->kind == PROGRAM_OPERANDS);
  for (const GOptionEntry *const *table = syntax->options; *table; table++)
    g_option_context_add_main_entries(context, *table, NULL);
  g_option_context_add_main_entries(context, help_option, NULL);
  if (!g_option_context_parse(context, argc, argv, error))
    return false;
  if (help) {
    g_autofree char *help_text = g_option_context_get_help(context, true, NULL);
    g_autoptr(GString) text = g_string_new(help_text);
    if (!write_output(NULL, text, error))
      return false;
    exit(EXIT_FINE);
  }
  (*argv)[*argc] = NULL;
  return check_operands(syntax, argc, *argv, error);
}

char *private_file(const char *name) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  const char *way = g_str_has_suffix(folder, "/lib/mapwise") ? "." : "../lib/mapwise";
  g_autofree char *path = g_build_filename(folder, way, name, NULL);
  return g_canonicalize_filename(path, NULL);
}

int run_private_program(const char *name, int argc, char **argv, GError **error) {
  g_autofree char *program = private_file(name);
  g_autofree char **arguments = g_new0(char *, (size_t)argc + 2);
  arguments[0] = program;
  memcpy((void *)(arguments + 1), (void *)argv, (size_t)argc * sizeof *argv);
  execv(program, arguments);
  return refuse(error, "cannot run %s: %s", program, g_strerror(errno));
}
