#include "cli/common/output.h"
#include "cli/driver/choose.h"
#include "cli/driver/commands.h"
#include "driver/code.h"

static void append_pair(GString *text, const struct workload *workload,
                        const struct variant *variant) {
  g_autofree char *code = code_text(workload, variant);
  g_string_append_printf(text, "%s/* Workload %s: %s.\n * Variant %s: %s. */\n\n%s",
                         text->len ? "\n" : "", workload->name, workload->summary, variant->name,
                         variant->summary, code);
}

int show_command(int argc, char **argv, GError **error) {
  g_autofree char *workload_names = NULL, *variant_names = NULL;
  const GOptionEntry options[] = {
      TEXT_OPTION("workload", 0, &workload_names,
                  "Workloads, from 'mapwise list' (" DEFAULT_WORKLOAD ")", "A,B"),
      TEXT_OPTION("variant", 0, &variant_names,
                  "Variants, from 'mapwise list' (" DEFAULT_VARIANT ")", "A,B"),
      {0}};
  const struct command_syntax syntax = {
      NULL,
      "Prints the code that the driver runs for a workload and a variant.",
      NO_OPERANDS,
      {options}};
  g_autoptr(GPtrArray) chosen_workloads = g_ptr_array_new();
  g_autoptr(GPtrArray) chosen_variants = g_ptr_array_new();
  if (!parse_options(&syntax, &argc, &argv, error) ||
      !choose_workloads(workload_names ? workload_names : DEFAULT_WORKLOAD, chosen_workloads,
                        error) ||
      !choose_variants(variant_names ? variant_names : DEFAULT_VARIANT, chosen_variants, error))
    return EXIT_TROUBLE;

  g_autoptr(GString) text = g_string_new(NULL);
  for (guint w = 0; w < chosen_workloads->len; w++)
    for (guint v = 0; v < chosen_variants->len; v++)
      append_pair(text, chosen_workloads->pdata[w], chosen_variants->pdata[v]);
  return write_output(NULL, text, error) ? EXIT_FINE : EXIT_TROUBLE;
}
