#include "cli/commands.h"
#include "cli/common/output.h"
#include "cli/gate.h"
#include "cli/load_merged.h"

/* Each row is a run of its own. One whose bytes were not all counted cannot pass. */
static bool results_pass(const struct gate *gate, const json_t *results) {
  bool passes = true;
  const json_t *row;
  size_t i;
  json_array_foreach(json_object_get(results, "results"), i, row) {
    g_autofree char *name =
        g_strdup_printf("%s under %s", get_text(row, "workload"), get_text(row, "variant"));
    bool counted = text_is(row, "status", "ok") && !get_flag(row, "implicit_traffic");
    if (gate->max_bytes && !counted)
      complain("gate failed: %s has no full count of a right run", name);
    passes &= gate_bytes_pass(gate, bytes_moved(row), name) && (counted || !gate->max_bytes);
  }
  return passes;
}

int report_command(int argc, char **argv, GError **error) {
  struct destination destination = {0};
  struct gate gate;
  gate_init(&gate);
  const GOptionEntry entries[] = {
      DESTINATION_OPTIONS(destination, "table, csv, json, markdown, html or sarif"),
      ALL_OPTION(destination),
      {0}};
  const struct usage usage = {"FILE...",
                              "Shows saved profiles or results. Several are merged.",
                              FILE_OPERANDS,
                              {entries, gate.options}};
  if (!parse_options(&usage, &argc, &argv, error))
    return EXIT_TROUBLE;
  if (argc < 2)
    return set_error(error, "name a file to show: mapwise report profile.json");
  json_auto_t *document = load_merged(argv + 1, (size_t)argc - 1, error);
  bool is_profile = document_is(document, PROFILE);
  if (!document || !destination_prepare(&destination, is_profile, error) ||
      !check_not_input(destination.path, argv + 1, error))
    return EXIT_TROUBLE;
  if (!is_profile && gate.fail_on)
    return set_error(error, "--fail-on needs a profile; the driver's results have no findings");
  if (!gate_prepare(&gate, !text_is(document, "mode", "trace"), error))
    return EXIT_TROUBLE;
  gate_suppress(&gate, document);
  if (!destination_write(&destination, document, error))
    return EXIT_TROUBLE;
  return (is_profile ? gate_passes(&gate, document) : results_pass(&gate, document)) ? EXIT_FINE
                                                                                     : EXIT_FOUND;
}
