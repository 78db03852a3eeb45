#include "cli/commands.h"
#include "cli/common/output.h"
#include "cli/gate.h"
#include "cli/merge_files.h"
#include "cli/suppressions.h"

int report_command(int argc, char **argv, GError **error) {
  g_auto(destination_t) destination = {0};
  g_auto(gate_t) gate;
  gate_init(&gate);
  const GOptionEntry entries[] = {
      DESTINATION_OPTIONS(destination, true),
      ALL_OPTION(destination),
      TEXT_OPTION("source-root", 0, &destination.style.source_root,
                  "The folder that SARIF's paths start from (the Git repository's top)", "DIR"),
      {0}};
  const struct command_syntax syntax = {"FILE...",
                                        "Shows saved profiles or results. Several are merged.",
                                        FILE_OPERANDS,
                                        {entries, gate.options}};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return refuse(error, "name a file to show: mapwise report profile.json");

  g_auto(document_t) document = {0};
  if (!merge_files(argv + 1, (size_t)argc - 1, &document, error) ||
      !destination_prepare(&destination, document.profile, error) ||
      !check_not_input(destination.path, argv + 1, error) ||
      !check_not_input(destination.path, gate.suppression_files, error))
    return EXIT_TROUBLE;
  struct profile *profile = document.profile;
  if (!profile && gate.fail_on)
    return refuse(error, "--fail-on needs a profile; the driver's results have no findings");
  if (!gate_prepare(&gate, profile ? profile->mode : TRACE, error))
    return EXIT_TROUBLE;
  if (profile)
    suppressions_apply(gate.suppressions, profile);
  if (!destination_write(&destination, &document, error))
    return EXIT_TROUBLE;
  bool passes = profile ? gate_passes_profile(&gate, profile, WHOLE_JOB)
                        : gate_passes_results(&gate, document.results);
  return passes ? EXIT_FINE : EXIT_FOUND;
}
