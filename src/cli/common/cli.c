#include "cli/common/cli.h"

#include "cli/common/output.h"
#include "report/page.h"

#include <stdio.h>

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

/* Edits to turn one name into the other, with a swap of neighbours counting as one. */
static size_t distance(const char *a, const char *b) {
  enum { LONGEST = 40 };
  size_t rows = strlen(a), columns = strlen(b), cost[LONGEST + 1][LONGEST + 1];
  if (rows > LONGEST || columns > LONGEST)
    return LONGEST;
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      cost[i][j] = i + j;
      if (i > 0 && j > 0)
        cost[i][j] = MIN(cost[i - 1][j - 1] + (g_ascii_tolower(a[i - 1]) != b[j - 1]),
                         MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

bool choose_name(const char *what, const char *name, const char *const *names, size_t *index,
                 GError **error) {
  const char *nearest = NULL;
  size_t least = strlen(name) / 3 + 2;
  for (*index = 0; names[*index]; ++*index) {
    if (strcmp(name, names[*index]) == 0)
      return true;
    size_t edits = strlen(name) > 2 && g_str_has_prefix(names[*index], name)
                       ? 1
                       : distance(name, names[*index]);
    if (edits < least) {
      least = edits;
      nearest = names[*index];
    }
  }
  if (nearest)
    return set_error(error, "unknown %s '%s'; did you mean '%s'?", what, name, nearest);
  g_autofree char *choices = g_strjoinv(", ", (char **)names);
  return set_error(error, "unknown %s '%s'; choose from %s", what, name, choices);
}

static bool reject_option(const struct usage *usage, const char *argument, GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (const GOptionEntry *const *table = usage->options; *table; table++)
    for (const GOptionEntry *option = *table; option->long_name; option++)
      g_ptr_array_add(names, g_strconcat("--", option->long_name, NULL));
  g_ptr_array_add(names, g_strdup("--help"));
  g_ptr_array_add(names, NULL);
  g_autofree char *name = g_strndup(argument, strcspn(argument, "="));
  size_t index;
  return choose_name("option", name, (const char *const *)names->pdata, &index, error) &&
         set_error(error, "%s takes no value", name);
}

static bool check_operands(const struct usage *usage, int *argc, char **argv, GError **error) {
  for (int i = 1; i < *argc; i++) {
    if (strcmp(argv[i], "--") == 0) {
      memmove((void *)&argv[i], (void *)&argv[i + 1], (size_t)((*argc)-- - i) * sizeof *argv);
      break;
    }
    if (argv[i][0] == '-' && argv[i][1])
      return reject_option(usage, argv[i], error);
    if (usage->kind == PROGRAM_OPERANDS)
      break;
  }
  return usage->kind != NO_OPERANDS || *argc == 1 ||
         set_error(error, "unexpected argument '%s'; see 'mapwise %s --help'", argv[1], argv[0]);
}

bool parse_options(const struct usage *usage, int *argc, char ***argv, GError **error) {
  gboolean help = false;
  const GOptionEntry help_option[] = {
      {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL}, {0}};
  g_autofree char *name = g_strconcat("mapwise ", **argv, NULL);
  g_set_prgname(name);
  g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
  g_option_context_set_summary(context, usage->summary);
  g_option_context_set_help_enabled(context, false);
  g_option_context_set_ignore_unknown_options(context, true);
  g_option_context_set_strict_posix(context, usage->kind == PROGRAM_OPERANDS);
  for (const GOptionEntry *const *table = usage->options; *table; table++)
    g_option_context_add_main_entries(context, *table, NULL);
  g_option_context_add_main_entries(context, help_option, NULL);
  if (!g_option_context_parse(context, argc, argv, error))
    return false;
  if (help) {
    g_autoptr(GString) text = g_string_new(g_option_context_get_help(context, true, NULL));
    if (!write_output(NULL, text, error))
      return false;
    exit(EXIT_FINE);
  }
  (*argv)[*argc] = NULL;
  return check_operands(usage, argc, *argv, error);
}

char *private_file(const char *name) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(self ? self : ".");
  const char *way = g_str_has_suffix(folder, "/lib/mapwise") ? "." : "../lib/mapwise";
  g_autofree char *path = g_build_filename(folder, way, name, NULL);
  return g_canonicalize_filename(path, NULL);
}
