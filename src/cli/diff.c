#include "analysis/difference.h"
#include "cli/commands.h"
#include "cli/common/numbers.h"
#include "cli/common/output.h"
#include "model/load.h"
#include "text/units.h"

static json_t *load_profile(const char *path, GError **error) {
  json_auto_t *document = document_load(path, error);
  bool fine = document && (document_is(document, PROFILE) ||
                           set_error(error,
                                     "%s holds the driver's results; diff compares profiles, and "
                                     "'mapwise report' puts results side by side",
                                     path));
  return fine ? json_incref(document) : NULL;
}

static bool growth_passes(const json_t *before, const json_t *after, double percent) {
  uint64_t old = bytes_moved(json_object_get(before, "totals")),
           new = bytes_moved(json_object_get(after, "totals"));
  if (!get_flag(before, "complete") || !get_flag(after, "complete")) {
    complain("gate failed: a profile is incomplete");
    return false;
  }
  /* The small excess lets exactly the allowed growth pass, whatever the percentage is in binary. */
  if (new <= old || (long double)(new - old) * 100 <= (long double)old * percent * (1 + 1e-15L))
    return true;
  complain("gate failed: the bytes moved grew from %s to %s, and --max-growth allows %g%%",
           as_count(old).text, as_count(new).text, percent);
  return false;
}

int diff_command(int argc, char **argv, GError **error) {
  struct destination destination = {0};
  char *max_growth = NULL;
  const GOptionEntry entries[] = {
      DESTINATION_OPTIONS(destination, "table, csv, json, markdown or html"),
      ALL_OPTION(destination),
      TEXT_OPTION("max-growth", 0, &max_growth, "Fail if the bytes moved grow by more", "P%"),
      {0}};
  const struct usage usage = {
      "BEFORE AFTER", "Shows what changed between two profiles.", FILE_OPERANDS, {entries}};
  if (!parse_options(&usage, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc != 3)
    return set_error(error, "name two profiles: mapwise diff before.json after.json");
  double percent = 0;
  if ((max_growth && !parse_percent("--max-growth", max_growth, &percent, error)) ||
      !destination_prepare(&destination, false, error) ||
      !check_not_input(destination.path, argv + 1, error))
    return EXIT_TROUBLE;
  json_auto_t *before = load_profile(argv[1], error),
              *after = before ? load_profile(argv[2], error) : NULL;
  json_auto_t *difference = after ? profiles_difference(before, after) : NULL;
  if (!difference || !destination_write(&destination, difference, error))
    return EXIT_TROUBLE;
  return !max_growth || growth_passes(before, after, percent) ? EXIT_FINE : EXIT_FOUND;
}
