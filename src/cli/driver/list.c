#include "cli/common/output.h"
#include "cli/driver/commands.h"
#include "report/formats/table.h"
#include "text/units.h"
#include "variants/variant.h"

#include <omp.h>
#include <unistd.h>

static void add_row(struct table *table, const char *name, const char *summary) {
  table_text(table, PLAIN, name);
  table_text(table, PLAIN, summary);
}

static struct table section(struct page *page, const char *heading, const char *first_column) {
  page_heading(page, "%s", heading);
  return table_new((struct column[]){{first_column, TEXT}, {"what it is", TEXT}}, 2);
}

static void list_devices(struct page *page, GError **error) {
  struct device chosen, device;
  if (!open_device(NULL, &chosen, error))
    return;
  struct table table = section(page, "Devices", "--device");
  for (int number = 0; number < omp_get_num_devices(); number++) {
    mapwise_status status = device_open(number, &device);
    g_autofree char *text = status
                                ? g_strdup(mapwise_status_message(status))
                                : g_strdup_printf("%s (%s)%s", device.name, device.kind,
                                                  number == chosen.number ? ", the default" : "");
    add_row(&table, label_of("%d", number).text, text);
  }
  page_table(page, &table);
}

int list_command(int argc, char **argv, GError **error) {
  const struct command_syntax syntax = {NULL, "Shows the workloads, variants and devices."};
  if (!parse_options(&syntax, &argc, &argv, error))
    return EXIT_TROUBLE;
  g_autoptr(GString) text = g_string_new(NULL);
  struct page page = {&terminal_page, text, wants_colour(STDOUT_FILENO)};

  struct table table = section(&page, "Workloads", "--workload");
  for (size_t i = 0; i < workload_count; i++)
    add_row(&table, workloads[i]->name, workloads[i]->summary);
  page_table(&page, &table);

  table = section(&page, "Variants", "--variant");
  for (size_t i = 0; i < variant_count; i++)
    add_row(&table, variants[i]->name, variants[i]->summary);
  page_table(&page, &table);

  list_devices(&page, error);
  /* Without a device, the other two lists still help. */
  bool written = write_output(NULL, text, *error ? NULL : error);
  return written && !*error ? EXIT_FINE : EXIT_TROUBLE;
}
