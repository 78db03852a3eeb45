#include "analysis/difference.h"
#include "cli/commands.h"
#include "cli/common/numbers.h"
#include "cli/common/output.h"
#include "cli/gate.h"
#include "model/json/load.h"

static bool load_profile(const char *path, struct document *document, GError **error) {
  return document_load(path, document, error) &&
         (document->profile || set_error(error,
                                         "%s holds the driver's results; diff compares profiles, "
                                         "and 'mapwise report' puts results side by side",
                                         path));
}

int diff_command(int argc, char **argv, GError **error) {
  g_auto(destination_t) destination = {0};
  g_autofree char *max_growth = NULL;
  const GOptionEntry entries[] = {
      DESTINATION_OPTIONS(destination, false),
      ALL_OPTION(destination),
      TEXT_OPTION("max-growth", 0, &max_growth, "Fail if the bytes moved grow by more", "P%"),
      {0}};
  const struct command_syntax syntax = {
      "BEFORE AFTER", "Shows what changed between two profiles.", FILE_OPERANDS, {entries}};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc != 3)
    return refuse(error, "name two profiles: mapwise diff before.json after.json");
  double percent = 0;
  g_auto(document_t) before = {0};
  g_auto(document_t) after = {0};
  if ((max_growth && !parse_percent("--max-growth", max_growth, &percent, error)) ||
      !destination_prepare(&destination, false, error) ||
      !check_not_input(destination.path, argv + 1, error) ||
      !load_profile(argv[1], &before, error) || !load_profile(argv[2], &after, error))
    return EXIT_TROUBLE;

  g_auto(document_t) change = {.difference = profiles_difference(before.profile, after.profile)};
  if (!destination_write(&destination, &change, error))
    return EXIT_TROUBLE;
  return !max_growth || gate_passes_growth(percent, change.difference) ? EXIT_FINE : EXIT_FOUND;
}
